package io.lazaret.control.monitor;

import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of one look at the state. */
final class Readings {
    record Series(Figure figure, Tags tags) {}

    private final Map<Series, Double> values = new HashMap<>();

    /** Tags come as name, value, name, value. Values for the same series add up, and an absent one is left out. */
    void add(Figure figure, @Nullable Number value, String... tags) {
        if (value != null) {
            values.merge(new Series(figure, Tags.of(tags)), value.doubleValue(), Double::sum);
        }
    }

    Map<Series, Double> values() {
        return values;
    }
}
