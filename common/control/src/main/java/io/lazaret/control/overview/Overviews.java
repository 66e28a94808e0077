package io.lazaret.control.overview;

import io.lazaret.control.alert.AlertBoard;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.store.monitor.Processes;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Service;

/** Answers whether the warehouse is fresh and right, from the store alone. */
@Service
@MayBrowse
public class Overviews {
    private final Flows flows;
    private final Blockers blockers;
    private final AlertBoard alerts;
    private final Processes processes;
    private final Clock clock;

    Overviews(Flows flows, Blockers blockers, AlertBoard alerts, Processes processes, Clock clock) {
        this.flows = flows;
        this.blockers = blockers;
        this.alerts = alerts;
        this.processes = processes;
        this.clock = clock;
    }

    @Narrowed(Right.BROWSE)
    public Overview now() {
        Instant now = clock.instant();
        List<Flow> all = flows.at(now);
        List<Blocker> blocking = blockers.find().stream()
                .filter(blocker -> blocker.source() == null || Actor.current().may(Right.BROWSE, blocker.source()))
                .toList();
        return new Overview(
                now,
                Answer.fresh(all, blocking),
                Answer.right(all, now),
                blocking,
                all,
                alerts.open(),
                alerts.delivery(),
                processes.all().stream().filter(Processes.Presence::running).toList());
    }
}
