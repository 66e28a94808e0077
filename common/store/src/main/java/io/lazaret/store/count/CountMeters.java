package io.lazaret.store.count;

import io.lazaret.core.schema.TableName;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Shows this process's share of validation's counts as metrics. It works once a batch, and never once a record. */
@Component
class CountMeters {
    /** Shapes beyond these are counted together, so that a source with very many tables cannot swamp Prometheus. */
    static final int MOST_SHAPES = 200;

    private static final String OTHER = "other";

    private record Shape(String source, TableName table, int schemaVersion) {}

    private final Set<Shape> named = new HashSet<>();
    private final MeterRegistry registry;

    CountMeters(MeterRegistry registry) {
        this.registry = registry;
    }

    void add(String source, Tally tally) {
        tally.counts().forEach((key, records) -> {
            Tally.Scope scope = key.scope();
            Counter.Builder counter = key.reason().isEmpty()
                    ? Counter.builder("lazaret.records")
                            .description("Records that validation has taken in, by what it made of them")
                    : Counter.builder("lazaret.reasons")
                            .description("Records that were held, dropped or warned of, by reason")
                            .tag("reason", key.reason());
            boolean byName = isNamed(source, scope);
            counter.tag("source", source)
                    .tag("table", byName ? scope.table().id() : OTHER)
                    .tag("schema_version", byName ? Integer.toString(scope.schemaVersion()) : OTHER)
                    .tag("sync", Boolean.toString(scope.fromSync()))
                    .tag("outcome", key.outcome().name().toLowerCase(Locale.ROOT))
                    .register(registry)
                    .increment((double) records[0]);
        });
    }

    /** The names go to tables with a contract, since others have next to no reasons. */
    private synchronized boolean isNamed(String source, Tally.Scope scope) {
        var shape = new Shape(source, scope.table(), scope.schemaVersion());
        return scope.ruleVersion() != 0 && (named.contains(shape) || (named.size() < MOST_SHAPES && named.add(shape)));
    }
}
