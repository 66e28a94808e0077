package io.lazaret.sink.reconcile;

import io.lazaret.core.mask.Masks;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.value.Pointers;
import io.lazaret.sink.reconcile.compare.RowHash;
import io.lazaret.sink.reconcile.compare.Subject;
import io.lazaret.sink.reconcile.compare.Unsettled;
import io.lazaret.store.reconcile.Canary;
import io.lazaret.store.reconcile.Difference;
import io.lazaret.store.reconcile.Explanation;
import io.lazaret.store.reconcile.Finding;
import io.lazaret.store.reconcile.Leg;
import io.lazaret.store.reconcile.Reconciliation;
import io.lazaret.store.reconcile.Reconciliation.Verdict;
import io.lazaret.store.schema.SchemaChange;
import io.lazaret.store.source.SourceTable;
import io.lazaret.store.sync.TableSync;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One reconciliation from start to verdict: continuity, a canary, and then each table against each of its targets. */
final class Run {
    private static final int TRIES = 3;

    /** Long enough for capture to notice what has become of a table. */
    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(3);

    private record Result(Finding finding, List<Difference> differences) {}

    private final Reconciliation job;
    private final ReconcileStores stores;
    private final Tenure tenure;
    private final Continuity way;
    private final RowHash hash = new RowHash(ThreadLocalRandom.current().nextLong());

    Run(Reconciliation job, Continuity way, Tenure tenure) {
        this.job = job;
        this.stores = way.stores();
        this.tenure = tenure;
        this.way = way;
    }

    void toVerdict() {
        List<Leg> legs = way.prove();
        tenure.write(() -> stores.findings().addLegs(job.id(), legs));
        List<Canary> canaries = new CanaryFlight(way).fly();
        List<TableName> tables = stores.tables().of(job.source()).stream()
                .filter(table -> !table.retired())
                .map(SourceTable::name)
                .filter(name -> job.tables().isEmpty() || job.tables().contains(name.id()))
                .toList();
        tenure.write(() -> {
            stores.canaries().add(job.source(), job.id(), canaries);
            stores.runs()
                    .expect(
                            job.id(),
                            tables.stream()
                                    .mapToInt(table -> targetsOf(table).size())
                                    .sum());
        });
        var findings = new ArrayList<Finding>();
        for (TableName table : tables) {
            for (String target : targetsOf(table)) {
                Result result = compare(table, target);
                tenure.write(() -> stores.findings().add(job.id(), result.finding(), result.differences()));
                findings.add(result.finding());
            }
        }
        // What compares nothing proves nothing.
        Verdict verdict = findings.stream()
                .map(Finding::verdict)
                .max(Comparator.naturalOrder())
                .orElse(Verdict.INCOMPLETE);
        long unexplained = findings.stream()
                .mapToLong(finding -> finding.count(Explanation.UNEXPLAINED))
                .sum();
        tenure.write(() -> conclude(verdict, unexplained));
    }

    private Set<String> targetsOf(TableName table) {
        return stores.properties().targetsOf(job.source(), table);
    }

    private Result compare(TableName name, String target) {
        for (int tries = 1; ; tries++) {
            Optional<String> hindrance = awaitLoaded(name);
            if (hindrance.isPresent()) {
                return notCompared(name, target, hindrance.get());
            }
            try {
                return attempt(name, target);
            } catch (Unsettled e) {
                if (tries == TRIES) {
                    return notCompared(name, target, e.reason());
                }
                way.pulse().rest(BETWEEN_TRIES);
            }
        }
    }

    private Result attempt(TableName name, String target) {
        Optional<SourceTable> before = table(name);
        TableSchema whole = stores.schemas()
                .get(
                        job.source(),
                        name,
                        before.orElseThrow(() -> new Unsettled("It is gone.")).schemaVersion());
        TableSchema shape = way.ends().target(target).mapping(name).comparablePart(whole);
        var comparison = new TableComparison(way, new Subject(shape, dateColumnOf(shape), hash), target);
        Finding finding = comparison.run();
        // Rows that a change of shape has rewritten in silence differ until its sync has arrived.
        if (finding.verdict() == Verdict.UNEXPLAINED
                && !(table(name).equals(before) && openSyncs(name).isEmpty())) {
            throw new Unsettled("It was altered or synced while it was compared.");
        }
        return new Result(finding, comparison.differences());
    }

    /** Waits for the table's syncs while they move. Says why the table cannot be compared, if it cannot. */
    private Optional<String> awaitLoaded(TableName name) {
        Optional<SchemaChange> undecided =
                stores.changes().holding(job.source()).about(name);
        if (undecided.isPresent()) {
            return Optional.of(
                    "It waits for schema change %d.".formatted(undecided.get().id()));
        }
        Optional<List<TableSync>> stuck = way.pulse()
                .outlast(() -> Optional.of(openSyncs(name))
                        .filter(syncs -> syncs.stream().anyMatch(sync -> !sync.paused())));
        if (stuck.isPresent() || openSyncs(name).stream().anyMatch(TableSync::paused)) {
            return Optional.of("A sync of it is paused or does not move.");
        }
        Optional<SourceTable> table = table(name).filter(found -> !found.retired());
        if (table.isEmpty()) {
            return Optional.of("It was dropped or retired meanwhile.");
        }
        return Optional.ofNullable(table.get().refusal());
    }

    private Optional<SourceTable> table(TableName name) {
        return stores.tables().of(job.source()).stream()
                .filter(table -> table.name().equals(name))
                .findFirst();
    }

    private List<TableSync> openSyncs(TableName name) {
        return stores.syncs().open(job.source()).stream()
                .filter(sync -> sync.table().equals(name))
                .toList();
    }

    /** The first that people may see, or else the first. */
    private @Nullable String dateColumnOf(TableSchema shape) {
        Masks masks = stores.contracts()
                .current()
                .forTable(job.source(), shape.table())
                .masks();
        return shape.columns().stream()
                .filter(column -> Subject.isDate(column.type()))
                .map(Column::name)
                .min(Comparator.comparing(column -> !masks.isOpen(Pointers.child("", column))))
                .orElse(null);
    }

    private static Result notCompared(TableName table, String target, String cause) {
        return new Result(new Finding(table.id(), target, cause, null), List.of());
    }

    private void conclude(Verdict verdict, long unexplained) {
        if (!stores.runs().finish(job.id(), verdict, unexplained)) {
            return;
        }
        stores.alerts().clear(job.source(), Reconciler.FAILED_ALERT);
        if (verdict == Verdict.UNEXPLAINED) {
            stores.alerts()
                    .raise(
                            job.source(),
                            Reconciler.UNEXPLAINED_ALERT,
                            "Reconciliation %d found unexplained rows (%d). Read its report, and heal them."
                                    .formatted(job.id(), unexplained));
        } else if (coversEarlierFindings()) {
            stores.alerts().clear(job.source(), Reconciler.UNEXPLAINED_ALERT);
        }
    }

    private boolean coversEarlierFindings() {
        return (job.tables().isEmpty() || job.heals() != null)
                && stores.findings().of(job.id()).stream()
                        .filter(finding -> finding.cause() != null)
                        .allMatch(finding -> table(TableName.parse(finding.table()))
                                .filter(SourceTable::isCaptured)
                                .isEmpty());
    }
}
