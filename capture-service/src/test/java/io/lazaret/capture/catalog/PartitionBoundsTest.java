package io.lazaret.capture.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.core.event.KeyRange;
import io.lazaret.core.schema.Column;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionBoundsTest {
    private static final Column NUMBER = new Column("n", "integer", "integer", false);
    private static final Column TEXT = new Column("t", "text", "text", false);

    @Test
    void aRangeAndAListBecomeKeyRanges() {
        assertThat(PartitionBounds.ranges("FOR VALUES FROM ('-5') TO (10)", NUMBER))
                .containsExactly(new KeyRange("n", "-5", "10"));
        assertThat(PartitionBounds.ranges("FOR VALUES IN ('it''s', '1, 2')", TEXT))
                .containsExactly(new KeyRange("t", "it's", "it's"), new KeyRange("t", "1, 2", "1, 2"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DEFAULT",
                "FOR VALUES WITH (modulus 4, remainder 1)",
                "FOR VALUES FROM (MINVALUE) TO (1)",
                "FOR VALUES IN (1, NULL)",
                "FOR VALUES FROM (1, 1) TO (2, 2)"
            })
    void otherBoundsHaveNone(String bounds) {
        assertThat(PartitionBounds.ranges(bounds, NUMBER)).isEmpty();
    }

    @Test
    void aRangeOfTextFollowsALocaleAndSoHasNone() {
        assertThat(PartitionBounds.ranges("FOR VALUES FROM ('a') TO ('m')", TEXT))
                .isEmpty();
    }
}
