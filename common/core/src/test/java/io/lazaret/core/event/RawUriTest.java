package io.lazaret.core.event;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.core.wire.MessageReader;
import io.lazaret.core.wire.Stamp;
import io.lazaret.core.wire.Wire;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RawUriTest {
    private static final Instant COMMITTED = Instant.parse("2026-01-31T09:30:00.000001Z");
    private static final TableName TABLE = new TableName("a.b", "Ord/ers #1+é");

    private static Change change() {
        var row = new Row(
                List.of("id", "source_commit_time"),
                new String[] {",\"source_commit_time\":\"x", "1999-01-01T00:00:00Z"});
        return new Change(
                "e-1",
                "shop",
                TABLE,
                1,
                Operation.CREATE,
                Version.ORIGIN,
                row,
                null,
                row,
                Change.Image.EXACT,
                new Origin(1, 2, COMMITTED, Instant.EPOCH),
                null);
    }

    @Test
    void aChangesUriSurvivesAnyTableName() {
        RawUri uri = RawUri.of(change());

        assertThat(RawUri.parse(uri.toString())).isEqualTo(uri);
    }

    @Test
    void aChangeIsFiledUnderItsCommitTimeWhateverItsColumnsAreCalled() {
        assertThat(new MessageReader().stamp(Wire.encode(change()))).isEqualTo(new Stamp(TABLE, COMMITTED, null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "blob:",
                "file:/etc/hosts",
                "kafka:t/0#x",
                "change:shop/t/2026-01-31T09:30:00Z#e",
                "change:shop/a.%zz/2026-01-31T09:30:00Z#e",
                "change:shop/a.%00/2026-01-31T09:30:00Z#e",
                "change:shop/a.b/2026-13#e"
            })
    void anythingElseIsRefused(String text) {
        assertThatThrownBy(() -> RawUri.parse(text)).isInstanceOf(LazaretException.class);
    }
}
