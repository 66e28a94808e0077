package io.lazaret.sink.reconcile;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.config.SourceProperties;
import io.lazaret.sink.iceberg.Lakes;
import io.lazaret.sink.reconcile.compare.Pulse;
import io.lazaret.sink.reconcile.compare.TargetEnd;
import io.lazaret.sink.reconcile.postgres.PostgresEnd;
import io.lazaret.sink.reconcile.postgres.SourceEnd;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The open ends of one source's way: the source itself and each of its targets. */
final class Ends implements AutoCloseable {
    private final SourceEnd source;
    private final SortedMap<String, TargetEnd> targets = new TreeMap<>();

    Ends(String name, LazaretProperties properties, Lakes lakes, Pulse pulse) {
        SourceProperties settings = properties.source(name);
        if (properties.targets().isEmpty()) {
            throw LazaretException.conflict("NO_TARGET", "There is no target to compare %s with.".formatted(name));
        }
        source = new SourceEnd(name, settings, pulse);
        try {
            long rate = settings.sync().maxRate().toBytes();
            properties
                    .targets()
                    .forEach((target, options) -> targets.put(
                            target,
                            options.iceberg() != null
                                    ? lakes.end(target, name, pulse)
                                    : new PostgresEnd(target, options.database(), name, rate, pulse)));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    SourceEnd source() {
        return source;
    }

    Set<String> targetNames() {
        return targets.keySet();
    }

    TargetEnd target(String name) {
        return requireNonNull(targets.get(name));
    }

    @Override
    public void close() {
        try (source) {
            targets.values().forEach(TargetEnd::close);
        }
    }
}
