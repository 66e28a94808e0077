package io.lazaret.sink.atomic;

import io.lazaret.core.version.Lsn;
import io.lazaret.sink.atomic.OpenHolds.Blocker;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.delivery.TargetProgress;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import java.time.Duration;

/** Says in a source's status, and with an alert, which record its publication to one target waits for. */
final class StopNotice {
    /** An outage takes the notice's place in the status, so it is given again now and then. */
    private static final long REPEAT_NANOS = Duration.ofSeconds(1).toNanos();

    private final String source;
    private final String target;
    private final Obstacles obstacles;
    private final Alerts alerts;
    private boolean mayBeUp = true;
    private long repeatAtNanos = System.nanoTime();

    StopNotice(String source, String target, Obstacles obstacles, Alerts alerts) {
        this.source = source;
        this.target = target;
        this.obstacles = obstacles;
        this.alerts = alerts;
    }

    void stopped(Blocker blocker) {
        if (blocker.recordId() == null || System.nanoTime() - repeatAtNanos < 0) {
            return;
        }
        String cause =
                ("Publication to %s has stopped before the transaction at %s, because its row of %s is held as record %d."
                                + " Later changes are staged in the target. Repair or drop the record, or mend the row at the source.")
                        .formatted(
                                target,
                                Lsn.format(blocker.commit().position()),
                                blocker.hold().table(),
                                blocker.recordId());
        obstacles.remove(source, TargetProgress.componentOf(target), Obstacle.Kind.OUTAGE);
        obstacles.put(source, TargetProgress.componentOf(target), Obstacle.Kind.WAIT, cause);
        alerts.raise(source, "PUBLICATION_STOPPED:" + target, cause);
        mayBeUp = true;
        repeatAtNanos = System.nanoTime() + REPEAT_NANOS;
    }

    void flowing() {
        if (mayBeUp) {
            obstacles.remove(source, TargetProgress.componentOf(target), Obstacle.Kind.WAIT);
            obstacles.remove(source, TargetProgress.componentOf(target), Obstacle.Kind.OUTAGE);
            alerts.clear(source, "PUBLICATION_STOPPED:" + target);
            mayBeUp = false;
        }
    }
}
