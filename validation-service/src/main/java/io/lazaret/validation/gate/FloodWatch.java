package io.lazaret.validation.gate;

import io.lazaret.core.text.Sizes;
import io.lazaret.platform.config.GateProperties;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.gate.Gauges;
import io.lazaret.store.gate.Trip;
import io.lazaret.store.gate.Trips;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import org.springframework.stereotype.Component;
import org.springframework.util.unit.DataSize;

/**
 * Pauses a source whose open records take more of the store than they may. It goes by size and not by share, so a file
 * that is all bad is no flood. A release allows as much again.
 */
@Component
class FloodWatch {
    /** Measuring reads every open record, so it waits this many times as long as it took. */
    private static final int REST_FACTOR = 50;

    private final DataSize limit;
    private final Gauges gauges;
    private final Trips trips;
    private final Set<String> due = new LinkedHashSet<>();
    private long restsUntilNanos = System.nanoTime();

    FloodWatch(LazaretProperties properties, Gauges gauges, Trips trips) {
        this.limit = properties.gates().floodLimit();
        this.gauges = gauges;
        this.trips = trips;
    }

    void check(Collection<String> active) {
        due.addAll(active);
        long began = System.nanoTime();
        if (began - restsUntilNanos >= 0) {
            due.forEach(this::measure);
            due.clear();
            restsUntilNanos = began + REST_FACTOR * (System.nanoTime() - began);
        }
    }

    private void measure(String source) {
        Optional<Trip> last = trips.latest(source, GateProperties.FLOOD);
        if (last.filter(Trip::open).isPresent()) {
            return;
        }
        long bytes = gauges.heldBytes(source, last.map(Trip::releasedAt).orElse(Instant.EPOCH));
        if (bytes > limit.toBytes()) {
            trips.pause(
                    source,
                    GateProperties.FLOOD,
                    "its held records take %s of the store, and lazaret.gates.flood-limit allows %s"
                            .formatted(Sizes.text(bytes), Sizes.text(limit.toBytes())));
        }
    }
}
