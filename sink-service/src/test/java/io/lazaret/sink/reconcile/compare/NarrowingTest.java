package io.lazaret.sink.reconcile.compare;

import static io.lazaret.sink.reconcile.compare.MemorySide.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.core.event.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class NarrowingTest {
    @Test
    void equalSidesAreReadOnce() {
        MemorySide source = MemorySide.of(5_000);

        assertThat(suspects(source, MemorySide.of(5_000))).isEmpty();
        assertThat(source.scans).isEqualTo(1);
    }

    @Test
    void errorsThatCancelInACountOrSwapValuesAreFound() {
        MemorySide source = MemorySide.of(5_000);
        MemorySide target = MemorySide.of(5_000);
        target.remove(1);
        target.put(9_999, "as it was");
        source.put(2, "one");
        source.put(3, "other");
        target.put(2, "other");
        target.put(3, "one");
        source.put(4, "");
        target.put(4, null);

        assertThat(suspects(source, target)).containsExactlyInAnyOrder(key(1), key(9_999), key(2), key(3), key(4));
    }

    @Test
    void differencesInEveryBucketAreNarrowedBeforeKeysAreListed() {
        MemorySide source = MemorySide.of(150_000);
        MemorySide target = MemorySide.of(150_000);
        Set<Row> changed = new HashSet<>();
        new Random(1).ints(3_000, 0, 150_000).forEach(id -> {
            target.put(id, "changed");
            changed.add(key(id));
        });

        List<Row> suspects = suspects(source, target);

        assertThat(suspects).hasSameSizeAs(changed);
        assertThat(Set.copyOf(suspects)).isEqualTo(changed);
        assertThat(source.mostListed).isLessThanOrEqualTo(100_000);
    }

    @Test
    void theSearchEndsWhenEnoughIsFound() {
        var narrowing = new Narrowing(MemorySide.of(50_000), MemorySide.of(0));
        var batches = new ArrayList<Integer>();

        assertThat(narrowing.narrow(narrowing.sumAll(), keys -> !batches.add(keys.size())))
                .isFalse();
        assertThat(batches).containsExactly(20_000);
    }

    private static List<Row> suspects(Side source, Side target) {
        var narrowing = new Narrowing(source, target);
        var found = new ArrayList<Row>();
        assertThat(narrowing.narrow(narrowing.sumAll(), found::addAll)).isTrue();
        return found;
    }
}
