package io.lazaret.store.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.store.count.Outcome;
import io.lazaret.store.delivery.TargetTally;
import io.lazaret.store.ledger.LedgerLine.Kind;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LedgerLineTest {
    @Test
    void aChangeThatValidationSentTwiceHidesNoneThatIsInFlight() {
        LedgerLine line = line(Kind.CHANGES, Map.of("PASSED", 10L, "DUPLICATE", 1L), new TargetTally(7, 0, 3, 0));

        assertThat(List.of(line.intake(), line.duplicate(), line.inFlight(), line.resent()))
                .containsExactly(11L, 1L, 3L, 3L);
    }

    @Test
    void aSyncedRowThatWasReadTwiceIsADuplicateAndOneSentTwiceIsNot() {
        LedgerLine line = line(Kind.SYNCED_ROWS, Map.of("PASSED", 12L), new TargetTally(10, 0, 5, 0));

        assertThat(List.of(line.duplicate(), line.resent(), line.surplus())).containsExactly(2L, 3L, 0L);
    }

    @Test
    void applyingMoreThanCameInShows() {
        assertThat(line(Kind.EVENTS, Map.of("PASSED", 5L), new TargetTally(6, 0, 0, 0))
                        .surplus())
                .isEqualTo(1);
    }

    @Test
    void everyLineAddsUp() {
        var random = new Random(1);
        for (int i = 0; i < 1000; i++) {
            LedgerLine line = line(
                    List.of(Kind.values()).get(i % 3),
                    Arrays.stream(Outcome.values())
                            .collect(Collectors.toMap(Outcome::name, unused -> random.nextLong(40))),
                    new TargetTally(
                            random.nextLong(10), random.nextLong(10), random.nextLong(10), random.nextLong(10)));

            assertThat(line.applied()
                            + line.superseded()
                            + line.duplicate()
                            + line.held()
                            + line.dropped()
                            + line.erased()
                            + line.inFlight())
                    .isEqualTo(line.intake() + line.surplus());
        }
    }

    private static LedgerLine line(Kind kind, Map<String, Long> judged, TargetTally delivered) {
        return LedgerLine.of(new LedgerLine.Account("shop", LocalDate.EPOCH, kind, "warehouse"), judged, delivered, 0);
    }
}
