package io.lazaret.store.count;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.core.schema.TableName;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Test;

class CountMetersTest {
    @Test
    void thousandsOfTablesMakeABoundedNumberOfSeriesAndNoRecordIsLost() {
        var registry = new SimpleMeterRegistry();
        var tally = new Tally();
        for (int table = 0; table < 5_000; table++) {
            tally.add(
                    new Tally.Scope(LocalDate.EPOCH, new TableName("public", "t" + table), "", false, 1, 1),
                    Outcome.PASSED,
                    List.of());
        }

        new CountMeters(registry).add("shop", tally);

        Collection<Counter> counters = registry.get("lazaret.records").counters();
        assertThat(counters).hasSize(CountMeters.MOST_SHAPES + 1);
        assertThat(counters.stream().mapToDouble(Counter::count).sum()).isEqualTo(5_000.0);
    }
}
