package io.lazaret.control.monitor;

import io.lazaret.control.overview.Blocker;
import io.lazaret.control.overview.Flow;
import io.lazaret.control.overview.Overview;
import io.lazaret.core.text.Durations;
import io.lazaret.platform.config.AlertProperties;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.alert.Alert;
import io.lazaret.store.alert.Alerts;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Keeps an alert open for as long as a bad state lasts. Halts and gates raise their own, and a pause is meant. */
@Component
class StateAlerts {
    private static final String BLOCKED_ALERT = "BLOCKED";
    private static final String ABSENT_ALERT = "SERVICE_ABSENT";
    private static final String STALE_ALERT = "TARGET_STALE";
    private static final String OLD_ALERT = "QUARANTINE_OLD";
    private static final Set<String> KINDS = Set.of(BLOCKED_ALERT, ABSENT_ALERT, STALE_ALERT, OLD_ALERT);
    private static final String EVERY_SOURCE = "services";

    private record Subject(String source, String code) {}

    private final Alerts alerts;
    private final AlertProperties limits;

    StateAlerts(Alerts alerts, LazaretProperties properties) {
        this.alerts = alerts;
        this.limits = properties.alerts();
    }

    void follow(Overview overview) {
        var due = new LinkedHashMap<Subject, String>();
        overview.blockers().forEach(blocker -> addBlocker(blocker, overview.at(), due));
        overview.flows().forEach(flow -> addFlow(flow, overview.at(), due));
        for (Alert open : overview.alerts()) {
            var subject = new Subject(open.source(), open.code());
            if (KINDS.contains(open.kind()) && !due.containsKey(subject)) {
                alerts.clear(open.source(), open.code());
            }
            due.remove(subject, open.message());
        }
        due.forEach((subject, message) -> alerts.raise(subject.source(), subject.code(), message));
    }

    private void addBlocker(Blocker blocker, Instant now, Map<Subject, String> due) {
        if (blocker.since().plus(limits.blockedAfter()).isAfter(now)) {
            return;
        }
        String source = Objects.requireNonNullElse(blocker.source(), EVERY_SOURCE);
        String lasting = Durations.text(limits.blockedAfter());
        if (blocker.kind() == Blocker.Kind.OUTAGE) {
            due.put(
                    new Subject(source, BLOCKED_ALERT + ":" + blocker.component()),
                    "%s has been failing for over %s, and is still trying. %s"
                            .formatted(blocker.component(), lasting, blocker.cause()));
        } else if (blocker.kind() == Blocker.Kind.ABSENT) {
            due.put(
                    new Subject(source, ABSENT_ALERT + ":" + blocker.component()),
                    "No process has run the %s service for over %s. Start one."
                            .formatted(blocker.component(), lasting));
        }
    }

    private void addFlow(Flow flow, Instant now, Map<Subject, String> due) {
        flow.targets().stream()
                .filter(Flow.Arrival::stale)
                .forEach(target -> due.put(
                        new Subject(flow.name(), STALE_ALERT + ":" + target.name()),
                        "%s is more than %s behind. The overview names the stage that holds it up."
                                .formatted(target.name(), Durations.text(limits.staleAfter()))));
        if (flow.oldestOpenAt() != null
                && flow.oldestOpenAt().plus(limits.heldAfter()).isBefore(now)) {
            due.put(
                    new Subject(flow.name(), OLD_ALERT),
                    "A record has been in quarantine for over %s. Repair it, or propose to drop it."
                            .formatted(Durations.text(limits.heldAfter())));
        }
    }
}
