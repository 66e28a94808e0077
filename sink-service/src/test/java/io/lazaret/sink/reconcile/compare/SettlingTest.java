package io.lazaret.sink.reconcile.compare;

import static io.lazaret.sink.reconcile.compare.MemorySide.key;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SettlingTest {
    private final MemorySide source = MemorySide.of(3);
    private final MemorySide target = MemorySide.of(3);
    private int rounds;

    @Test
    void keysThatAreEqualByNowNeedNoWait() {
        assertThat(settle(() -> {})).isEmpty();
        assertThat(rounds).isZero();
    }

    @Test
    void aChangeOnItsWayIsNoDifference() {
        source.put(1, "new");

        assertThat(settle(() -> target.apply(1, "new", 10))).isEmpty();
    }

    @Test
    void aKeyThatNeverRestsIsNotSettledAndHidesNoOther() {
        source.put(1, "0");
        target.put(2, "tampered");

        List<Mismatch> found = settle(() -> {
            target.apply(1, "after " + rounds, rounds);
            source.put(1, "later than " + rounds);
        });

        assertThat(found)
                .extracting(mismatch -> mismatch.key().value(0) + " " + mismatch.columns() + " " + mismatch.settled())
                .containsExactlyInAnyOrder("1 [note] false", "2 [note] true");
    }

    @Test
    void anUpdateThatWasSkippedForItsDeleteIsNoDifference() {
        source.put(1, "updated, and deleted before capture could read it again");

        assertThat(settle(() -> {
                    source.remove(1);
                    if (rounds == 2) {
                        target.remove(1);
                    }
                }))
                .isEmpty();
    }

    @Test
    void aVersionFromTheFutureExcusesNothing() {
        target.apply(1, "tampered", Long.MAX_VALUE);

        assertThat(settle(() -> {})).singleElement().matches(Mismatch::settled);
    }

    private List<Mismatch> settle(Runnable whileCatchingUp) {
        return new Settling(MemorySide.SHAPE, source, target, () -> {
                    rounds++;
                    whileCatchingUp.run();
                })
                .settle(List.of(key(0), key(1), key(2)));
    }
}
