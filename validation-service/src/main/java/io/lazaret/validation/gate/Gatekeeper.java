package io.lazaret.validation.gate;

import io.lazaret.platform.work.BackgroundWork;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.gate.Gauges;
import io.lazaret.store.gate.Trips;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Looks at the counts once a second, and runs the gates of each source whose counts have moved. */
@Component
class Gatekeeper extends BackgroundWork {
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final Duration RECENT = Duration.ofMinutes(2);
    private static final String ALERT_SOURCE = "gates";
    private static final String NOT_RUNNING_ALERT = "GATES_NOT_RUNNING";

    private final Gauges gauges;
    private final Trips trips;
    private final Alerts alerts;
    private final ShareWatch shares;
    private final FloodWatch floods;

    Gatekeeper(Gauges gauges, Trips trips, Alerts alerts, ShareWatch shares, FloodWatch floods) {
        this.gauges = gauges;
        this.trips = trips;
        this.alerts = alerts;
        this.shares = shares;
        this.floods = floods;
    }

    private void watch(Worker self) {
        Set<String> known = Set.of();
        Map<String, Long> before = Map.of();
        for (boolean first = true; self.sleep(INTERVAL); first = false) {
            Instant now = Instant.now();
            Set<String> sources = trips.sources();
            if (!sources.equals(known)) {
                trips.extendFreezes();
            }
            Map<String, Long> activity = gauges.activity(sources, now.minus(RECENT));
            List<String> moved = new ArrayList<>();
            for (String source : sources) {
                if (!known.contains(source) || !Objects.equals(activity.get(source), before.get(source))) {
                    shares.check(source, now);
                    moved.add(source);
                }
            }
            floods.check(moved);
            if (first) {
                alerts.clear(ALERT_SOURCE, NOT_RUNNING_ALERT);
            }
            known = sources;
            before = activity;
        }
    }

    @Override
    protected List<Worker> startWorkers() {
        return List.of(Worker.start(
                "gates",
                this::watch,
                cause -> alerts.raise(ALERT_SOURCE, NOT_RUNNING_ALERT, "No gate can trip just now: " + cause)));
    }
}
