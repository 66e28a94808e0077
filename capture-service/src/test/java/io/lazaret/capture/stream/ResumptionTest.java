package io.lazaret.capture.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.capture.context.Discontinuity;
import io.lazaret.store.source.Position;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResumptionTest {
    private static final Instant NOON = Instant.parse("2026-06-01T12:00:00Z");
    private static final Position STORED = new Position(1, new Position.History(1, 1, 1), 500, NOON, List.of());

    @Test
    void aSlotAtTheStoredPositionNeedsNoMoreProof() {
        assertThat(new Resumption(STORED, 500).isRepeat(500)).isFalse();
    }

    @Test
    void aSlotThatIsBehindRepeatsUpToTheStoredTransaction() {
        var resumption = new Resumption(STORED, 100);

        assertThat(resumption.isRepeat(460)).isTrue();
        resumption.repeated(500, NOON);

        assertThat(resumption.isRepeat(500)).isFalse();
    }

    @Test
    void anotherHistoryIsFoundEvenWhereATransactionEndsInTheSamePlace() {
        var resumption = new Resumption(STORED, 100);
        resumption.repeated(500, NOON.plusSeconds(60));

        assertThatThrownBy(() -> resumption.isRepeat(640)).isInstanceOf(Discontinuity.class);
        assertThat(resumption.isProved()).isFalse();
    }
}
