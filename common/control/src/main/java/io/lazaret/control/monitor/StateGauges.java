package io.lazaret.control.monitor;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lazaret.control.operate.SourceStatus;
import io.lazaret.control.operate.SyncReport;
import io.lazaret.control.overview.Blocker;
import io.lazaret.control.overview.Flow;
import io.lazaret.control.overview.Overview;
import io.lazaret.store.alert.Alert;
import io.lazaret.store.monitor.DeskFigures;
import io.lazaret.store.quarantine.Census;
import io.lazaret.store.quarantine.GroupTally;
import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.store.reconcile.Canaries;
import io.lazaret.store.reconcile.Canary;
import io.lazaret.store.reconcile.Reconciliation;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Turns the state in the store into gauges. Their tags come from the configuration and from fixed sets of words. */
@Component
class StateGauges {
    private static final String SOURCE = "source";
    private static final String TARGET = "target";

    private final GaugeBoard board;
    private final Census census;
    private final DeskFigures desk;
    private final Canaries canaries;

    StateGauges(MeterRegistry registry, Census census, DeskFigures desk, Canaries canaries) {
        this.board = new GaugeBoard(registry);
        this.census = census;
        this.desk = desk;
        this.canaries = canaries;
    }

    void withdraw() {
        board.show(new Readings());
    }

    void show(Overview overview) {
        var readings = new Readings();
        Instant now = overview.at();
        readings.add(Figure.MONITOR_UP, 1);
        readings.add(Figure.WEBHOOK_WAITING_NOTICES, overview.webhook().waiting());
        for (Alert alert : overview.alerts()) {
            readings.add(
                    Figure.ALERTS,
                    1,
                    SOURCE,
                    alert.source(),
                    "kind",
                    alert.kind(),
                    "severity",
                    word(alert.severity()),
                    "acknowledged",
                    Boolean.toString(alert.acknowledged()));
        }
        for (Blocker blocker : overview.blockers()) {
            readings.add(
                    Figure.BLOCKED_SECONDS,
                    secondsSince(blocker.since(), now),
                    SOURCE,
                    requireNonNullElse(blocker.source(), ""),
                    "component",
                    blocker.component(),
                    "kind",
                    word(blocker.kind()));
        }
        desk.replayedLately()
                .forEach((ending, records) -> readings.add(Figure.REPLAY_RECORDS, records, "ending", word(ending)));
        List<GroupTally> tallies = census.tallies(RecordFilter.ANY);
        for (Flow flow : overview.flows()) {
            readings.add(Figure.STATUS, 1, SOURCE, flow.name(), "status", word(flow.status()));
            flow.targets().forEach(target -> readTarget(readings, flow.name(), target));
            readQuarantine(
                    readings,
                    flow,
                    tallies.stream()
                            .filter(tally -> tally.group().cause().source().equals(flow.name()))
                            .toList(),
                    now);
            if (flow.capture() != null) {
                readCapture(readings, flow.name(), flow.capture());
                readProof(readings, flow.name(), flow.capture().reconciliation(), now);
            }
        }
        board.show(readings);
    }

    private static void readTarget(Readings readings, String source, Flow.Arrival target) {
        String[] tags = {SOURCE, source, TARGET, target.name()};
        readings.add(Figure.TARGET_IN_FLIGHT_RECORDS, target.inFlight(), tags);
        if (target.lagSeconds() != null) {
            readings.add(Figure.TARGET_LAG_SECONDS, target.lagSeconds(), tags);
            readings.add(Figure.TARGET_CATCH_UP_SECONDS, orNever(target.catchUpSeconds()), tags);
        }
    }

    private void readQuarantine(Readings readings, Flow flow, List<GroupTally> tallies, Instant now) {
        for (GroupTally tally : tallies) {
            readings.add(
                    Figure.QUARANTINE_RECORDS,
                    tally.records(),
                    SOURCE,
                    flow.name(),
                    "stage",
                    word(tally.group().cause().stage()),
                    "status",
                    word(tally.status()));
        }
        if (flow.oldestOpenAt() != null) {
            List<Double> ages = desk.ages(
                    tallies.stream().filter(tally -> tally.status().isOpen()).toList());
            for (int i = 0; i < ages.size(); i++) {
                readings.add(
                        Figure.QUARANTINE_AGE_SECONDS,
                        ages.get(i),
                        SOURCE,
                        flow.name(),
                        "percentile",
                        DeskFigures.PERCENTILES.get(i).toString());
            }
            readings.add(
                    Figure.QUARANTINE_AGE_SECONDS,
                    secondsSince(flow.oldestOpenAt(), now),
                    SOURCE,
                    flow.name(),
                    "percentile",
                    "100");
        }
    }

    private static void readCapture(Readings readings, String source, Flow.Capture capture) {
        capture.tables()
                .forEach((status, count) -> readings.add(Figure.TABLES, count, SOURCE, source, "status", word(status)));
        SourceStatus.Wal wal = capture.wal();
        if (wal != null) {
            readings.add(Figure.WAL_LAG_BYTES, wal.lagBytes(), SOURCE, source);
            readings.add(Figure.WAL_RETAINED_BYTES, wal.retainedBytes(), SOURCE, source);
            readings.add(Figure.WAL_BUDGET_BYTES, wal.budgetBytes(), SOURCE, source);
            readings.add(Figure.WAL_TIME_TO_BUDGET_SECONDS, orNever(wal.secondsToBudget()), SOURCE, source);
        }
        capture.syncs().stream()
                .mapToInt(SyncReport::percent)
                .min()
                .ifPresent(percent -> readings.add(Figure.SYNC_PROGRESS_RATIO, percent / 100.0, SOURCE, source));
        capture.syncs().stream()
                .flatMap(sync -> Stream.ofNullable(sync.secondsLeft()))
                .max(Comparator.naturalOrder())
                .ifPresent(seconds -> readings.add(Figure.SYNC_REMAINING_SECONDS, seconds, SOURCE, source));
    }

    private void readProof(Readings readings, String source, @Nullable Reconciliation latest, Instant now) {
        if (latest != null) {
            readings.add(Figure.RECONCILIATION_UNEXPLAINED_ROWS, latest.unexplainedCount(), SOURCE, source);
            readings.add(
                    Figure.RECONCILIATION_AGE_SECONDS,
                    secondsSince(requireNonNull(latest.endedAt()), now),
                    SOURCE,
                    source);
        }
        for (Canary canary : canaries.latest(source)) {
            BiConsumer<String, @Nullable Long> timed = (operation, millis) -> readings.add(
                    Figure.CANARY_SECONDS,
                    millis == null ? null : millis / 1000.0,
                    SOURCE,
                    source,
                    TARGET,
                    canary.target(),
                    "operation",
                    operation);
            timed.accept("insert", canary.insertMillis());
            timed.accept("update", canary.updateMillis());
            timed.accept("delete", canary.deleteMillis());
            timed.accept("marker", canary.markerMillis());
        }
    }

    private static double secondsSince(Instant then, Instant now) {
        return Math.max(0, Duration.between(then, now).toMillis()) / 1000.0;
    }

    private static double orNever(@Nullable Long seconds) {
        return seconds == null ? Double.POSITIVE_INFINITY : seconds.doubleValue();
    }

    private static String word(Object constant) {
        return constant.toString().toLowerCase(Locale.ROOT);
    }
}
