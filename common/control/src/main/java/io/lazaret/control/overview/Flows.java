package io.lazaret.control.overview;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.lazaret.control.intake.Streams;
import io.lazaret.control.operate.SourceStatus;
import io.lazaret.control.operate.SourceStatus.Status;
import io.lazaret.control.operate.SourceStatuses;
import io.lazaret.control.operate.SyncReport;
import io.lazaret.control.operate.Syncs;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.count.Volumes;
import io.lazaret.store.ledger.Ledger;
import io.lazaret.store.ledger.LedgerLine;
import io.lazaret.store.monitor.Lag;
import io.lazaret.store.monitor.Lags;
import io.lazaret.store.quarantine.Census;
import io.lazaret.store.quarantine.GroupTally;
import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.store.reconcile.Reconciliation;
import io.lazaret.store.reconcile.ReconciliationRuns;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Gathers the figures of every source and stream that the caller may see. */
@Component
class Flows {
    private static final int MOST_TROUBLED_TABLES = 10;
    private static final int RECONCILIATIONS_LOOKED_AT = 50;

    private final LazaretProperties properties;
    private final SourceStatuses sources;
    private final Streams streams;
    private final Syncs syncs;
    private final Volumes volumes;
    private final Lags lags;
    private final Census census;
    private final Ledger ledger;
    private final ReconciliationRuns reconciliations;

    Flows(
            LazaretProperties properties,
            SourceStatuses sources,
            Streams streams,
            Syncs syncs,
            Volumes volumes,
            Lags lags,
            Census census,
            Ledger ledger,
            ReconciliationRuns reconciliations) {
        this.properties = properties;
        this.sources = sources;
        this.streams = streams;
        this.syncs = syncs;
        this.volumes = volumes;
        this.lags = lags;
        this.census = census;
        this.ledger = ledger;
        this.reconciliations = reconciliations;
    }

    /** Sources, then streams. */
    List<Flow> at(Instant now) {
        List<Lag> current = lags.current();
        List<GroupTally> open = census.tallies(RecordFilter.ANY).stream()
                .filter(tally -> tally.status().isOpen())
                .toList();
        var flows = new ArrayList<Flow>();
        for (SourceStatus source : sources.list()) {
            List<Flow.Arrival> arrivals = targets()
                    .map(target -> arrival(source.name(), target, current))
                    .toList();
            flows.add(flow(source.name(), source.status(), source.cause(), arrivals, capture(source), open, now));
        }
        for (Streams.StreamReport stream : streams.list()) {
            flows.add(flow(
                    stream.name(),
                    stream.status(),
                    stream.cause(),
                    arrivalsOfStream(stream.name(), now),
                    null,
                    open,
                    now));
        }
        return flows;
    }

    private Flow flow(
            String name,
            Enum<?> status,
            @Nullable String cause,
            List<Flow.Arrival> arrivals,
            Flow.@Nullable Capture capture,
            List<GroupTally> open,
            Instant now) {
        List<GroupTally> own = open.stream()
                .filter(tally -> tally.group().cause().source().equals(name))
                .toList();
        return new Flow(
                name,
                status.name(),
                cause,
                volumes.since(name, now.minus(Duration.ofHours(1))),
                own.stream().mapToLong(GroupTally::records).sum(),
                census.oldestByGroup(own).values().stream()
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                arrivals,
                capture);
    }

    private Stream<String> targets() {
        return properties.targets().keySet().stream().sorted();
    }

    private Flow.Arrival arrival(String source, String target, List<Lag> current) {
        return current.stream()
                .filter(lag -> lag.source().equals(source) && lag.target().equals(target))
                .findFirst()
                .map(lag -> new Flow.Arrival(
                        target,
                        (long) Math.ceil(lag.seconds()),
                        lag.catchUpSeconds(),
                        lag.exceeds(properties.alerts().staleAfter()),
                        null))
                .orElse(new Flow.Arrival(target, null, null, false, null));
    }

    private List<Flow.Arrival> arrivalsOfStream(String stream, Instant now) {
        LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
        List<LedgerLine> lines = ledger.between(stream, today.minusDays(1), today);
        return targets()
                .map(target -> new Flow.Arrival(
                        target,
                        null,
                        null,
                        false,
                        lines.stream()
                                .filter(line -> line.target().equals(target))
                                .mapToLong(LedgerLine::inFlight)
                                .sum()))
                .toList();
    }

    private Flow.Capture capture(SourceStatus source) {
        Map<Status, Long> tables =
                source.tables().stream().collect(groupingBy(SourceStatus.Table::status, TreeMap::new, counting()));
        boolean maySync = tables.containsKey(Status.SYNCING) || tables.containsKey(Status.PAUSED);
        return new Flow.Capture(
                source.wal(),
                tables,
                source.tables().stream()
                        .filter(table -> table.cause() != null && table.status() != Status.RETIRED)
                        .limit(MOST_TROUBLED_TABLES)
                        .toList(),
                maySync ? unfinishedSyncs(source.name()) : List.of(),
                reconciliations.newest(source.name(), Long.MAX_VALUE, RECONCILIATIONS_LOOKED_AT).stream()
                        .filter(Flows::speaksForAll)
                        .findFirst()
                        .orElse(null));
    }

    private List<SyncReport> unfinishedSyncs(String source) {
        return syncs.recent(source).stream()
                .filter(sync -> sync.status() == SyncReport.Status.RUNNING || sync.status() == SyncReport.Status.PAUSED)
                .toList();
    }

    /** A clean result for a few tables must not hide what an earlier run found in the others. */
    private static boolean speaksForAll(Reconciliation run) {
        return run.verdict() != null
                && (run.tables().isEmpty()
                        || run.heals() != null
                        || run.verdict() == Reconciliation.Verdict.UNEXPLAINED);
    }
}
