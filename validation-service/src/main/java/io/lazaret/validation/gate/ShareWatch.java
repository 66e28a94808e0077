package io.lazaret.validation.gate;

import io.lazaret.platform.config.GateAction;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.gate.Gauges;
import io.lazaret.store.gate.Sample;
import io.lazaret.store.gate.Trip;
import io.lazaret.store.gate.Trips;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.springframework.stereotype.Component;

/** Runs the gates that watch a share of bad records, for one thread. */
@Component
class ShareWatch {
    private record Watched(String source, String gate) {}

    private record Baseline(Instant end, Sample sample) {}

    private final Map<String, ShareGate> gates = new TreeMap<>();
    private final Map<Watched, Baseline> baselines = new HashMap<>();
    private final Gauges gauges;
    private final Trips trips;
    private final Rollbacks rollbacks;

    ShareWatch(LazaretProperties properties, Gauges gauges, Trips trips, Rollbacks rollbacks) {
        properties.gates().all().forEach((name, options) -> gates.put(name, new ShareGate(options)));
        this.gauges = gauges;
        this.trips = trips;
        this.rollbacks = rollbacks;
    }

    void check(String source, Instant now) {
        gates.forEach((name, gate) -> {
            if (gate.watches(source)) {
                check(new Watched(source, name), gate, now);
            }
        });
    }

    private void check(Watched watched, ShareGate gate, Instant now) {
        Optional<Trip> last = trips.latest(watched.source(), watched.gate());
        if (last.filter(Trip::open).isPresent()) {
            return;
        }
        Instant start = now.minus(gate.options().window()).truncatedTo(ChronoUnit.MINUTES);
        Instant from = last.map(Trip::quietUntil).filter(start::isBefore).orElse(start);
        // Another replica's clock may be a little ahead.
        Sample window = gauges.sample(watched.source(), from, now.plus(Duration.ofMinutes(1)));
        gate.judge(window, () -> baseline(watched, gate, start)).ifPresent(breach -> {
            if (gate.options().action() == GateAction.ROLLBACK) {
                rollbacks.trip(watched.source(), watched.gate(), breach, now);
            } else {
                trips.trip(watched.source(), watched.gate(), gate.options().action(), breach.cause());
            }
        });
    }

    private Sample baseline(Watched watched, ShareGate gate, Instant end) {
        Baseline known = baselines.get(watched);
        if (known == null || !known.end().equals(end)) {
            known = new Baseline(
                    end,
                    gauges.sample(watched.source(), end.minus(gate.options().baselinePeriod()), end));
            baselines.put(watched, known);
        }
        return known.sample();
    }
}
