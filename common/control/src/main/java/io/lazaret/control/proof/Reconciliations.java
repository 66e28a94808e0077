package io.lazaret.control.proof;

import io.lazaret.control.browse.Page;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.ForSource;
import io.lazaret.control.security.MayOperate;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.rules.Rulebook;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.reconcile.Canaries;
import io.lazaret.store.reconcile.Canary;
import io.lazaret.store.reconcile.Explanation;
import io.lazaret.store.reconcile.Findings;
import io.lazaret.store.reconcile.Reconciliation;
import io.lazaret.store.reconcile.ReconciliationRuns;
import io.lazaret.store.source.SourceTables;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** Asking for reconciliations, reading their reports, and healing what they find. The sink service does the work. */
@Service
@MayOperate
@Transactional
public class Reconciliations {
    private static final int MOST_WAITING = 20;

    /** What to compare. Without tables, all of the source's. */
    public record Request(@Nullable String source, @Nullable List<String> tables) {}

    /** A source's latest canary to each target. */
    public record SourceCanaries(String source, List<Canary> canaries) {}

    private final LazaretProperties properties;
    private final ReconciliationRuns runs;
    private final Findings findings;
    private final Canaries canaries;
    private final SourceTables tables;
    private final Healing healing;
    private final Contracts contracts;
    private final Audit audit;

    Reconciliations(
            LazaretProperties properties,
            ReconciliationRuns runs,
            Findings findings,
            Canaries canaries,
            SourceTables tables,
            Healing healing,
            Contracts contracts,
            Audit audit) {
        this.properties = properties;
        this.runs = runs;
        this.findings = findings;
        this.canaries = canaries;
        this.tables = tables;
        this.healing = healing;
        this.contracts = contracts;
        this.audit = audit;
    }

    /** A request that equals one which has not started yet is that one. */
    @ForSource(value = Right.OPERATE, named = "#request.source")
    public ReconciliationReport start(Request request) {
        String source = request.source();
        if (source == null || source.isBlank()) {
            throw LazaretException.invalid("BAD_RECONCILIATION", "Name the source to reconcile. Nothing was started.");
        }
        properties.source(source);
        List<String> chosen = request.tables() == null
                ? List.of()
                : request.tables().stream()
                        .map(String::valueOf)
                        .distinct()
                        .sorted()
                        .toList();
        requireKnown(source, chosen);
        List<Reconciliation> waiting = runs.running().stream()
                .filter(run -> run.source().equals(source) && run.startedAt() == null)
                .toList();
        Optional<Reconciliation> same =
                waiting.stream().filter(run -> run.tables().equals(chosen)).findFirst();
        if (same.isEmpty() && waiting.size() >= MOST_WAITING) {
            throw LazaretException.conflict(
                    "TOO_MANY_RECONCILIATIONS",
                    "%d reconciliations of %s wait already. Nothing was started. Wait for them, or cancel some."
                            .formatted(MOST_WAITING, source));
        }
        return recorded(
                "RECONCILIATION_STARTED",
                same.map(Reconciliation::id)
                        .orElseGet(() ->
                                runs.request(source, chosen, Actor.current().name())));
    }

    private void requireKnown(String source, List<String> chosen) {
        Set<String> known = tables.of(source).stream()
                .filter(table -> !table.retired())
                .map(table -> table.name().id())
                .collect(Collectors.toSet());
        for (String name : chosen) {
            if (!known.contains(name)) {
                throw LazaretException.notFound(
                        "UNKNOWN_TABLE",
                        "%s has no table %s. Nothing was started. Write it as schema.table; the source's status lists them."
                                .formatted(source, name));
            }
        }
    }

    /** Syncs the unexplained rows, and returns the reconciliation that checks their tables afterwards. Asking twice heals once. */
    @Narrowed(Right.OPERATE)
    public ReconciliationReport heal(long id) {
        Actor.current().require(Right.OPERATE, runs.get(id).source());
        Reconciliation run = runs.lock(id);
        if (run.healedBy() != null) {
            return get(run.healedBy());
        }
        if (run.verdict() != Reconciliation.Verdict.UNEXPLAINED) {
            throw LazaretException.conflict(
                    "NOTHING_TO_HEAL",
                    "Reconciliation %d has not ended with unexplained rows, so nothing was synced.".formatted(id));
        }
        Healing.Begun begun = healing.begin(run, Actor.current().name());
        long check = runs.request(run.source(), begun.tables(), Actor.current().name());
        runs.markAsHealing(check, id, begun.syncId());
        return recorded("HEALING_STARTED", check);
    }

    @Narrowed(Right.OPERATE)
    public ReconciliationReport cancel(long id) {
        Actor.current().require(Right.OPERATE, runs.get(id).source());
        if (!runs.fail(
                runs.get(id).id(),
                "%s cancelled it. Nothing is proved.".formatted(Actor.current().name()))) {
            throw LazaretException.conflict(
                    "RECONCILIATION_ENDED", "Reconciliation %d has ended, so nothing was changed.".formatted(id));
        }
        return recorded("RECONCILIATION_CANCELLED", id);
    }

    @Narrowed(Right.BROWSE)
    @Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
    public ReconciliationReport get(long id) {
        Actor.current().require(Right.BROWSE, runs.get(id).source());
        return ReconciliationReport.of(
                runs.get(id), findings.legs(id), canaries.of(id), findings.of(id), contracts.current());
    }

    @Narrowed(Right.BROWSE)
    public Page<Reconciliation> list(@Nullable String source, Page.Request page) {
        if (source != null) {
            Actor.current().require(Right.BROWSE, source);
            properties.source(source);
        }
        return page.fetchNewest(
                (before, limit) -> runs.newest(source, before, limit),
                run -> Actor.current().may(Right.BROWSE, run.source()),
                Reconciliation::id);
    }

    @Narrowed(Right.BROWSE)
    public Page<DifferenceView> differences(long id, @Nullable Explanation explanation, Page.Request page) {
        String source = runs.get(id).source();
        Actor.current().require(Right.BROWSE, source);
        Rulebook rules = contracts.current();
        return page.fetch(
                limit -> findings.differences(id, explanation, page.after(), limit).stream()
                        .map(listed -> DifferenceView.of(
                                listed, rules.forTable(source, listed.table()).masks()))
                        .toList(),
                DifferenceView::id);
    }

    /** Nothing is fetched but the report until the export is written. */
    @Narrowed(Right.BROWSE)
    public ReportExport export(long id) {
        return new ReportExport(get(id), cursor -> differences(id, null, new Page.Request(cursor, Page.LARGEST_SIZE)));
    }

    @Narrowed(Right.BROWSE)
    public List<SourceCanaries> canaries() {
        return properties.sources().keySet().stream()
                .filter(source -> Actor.current().may(Right.BROWSE, source))
                .sorted()
                .map(source -> new SourceCanaries(
                        source,
                        canaries.latest(source).stream()
                                .filter(canary -> properties.targets().containsKey(canary.target()))
                                .toList()))
                .toList();
    }

    private ReconciliationReport recorded(String action, long id) {
        ReconciliationReport report = get(id);
        audit.record(Actor.current().name(), action, "source:" + report.source(), "Reconciliation " + id);
        return report;
    }
}
