package io.lazaret.control.proof;

import io.lazaret.core.mask.Masks;
import io.lazaret.core.rules.Rulebook;
import io.lazaret.core.schema.TableName;
import io.lazaret.store.reconcile.Canary;
import io.lazaret.store.reconcile.Explanation;
import io.lazaret.store.reconcile.Finding;
import io.lazaret.store.reconcile.Leg;
import io.lazaret.store.reconcile.Reconciliation;
import io.lazaret.store.reconcile.Reconciliation.Status;
import io.lazaret.store.reconcile.Reconciliation.Verdict;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A reconciliation with all that it has found so far, fit to show.
 *
 * @param unexplainedCount rows, over all tables and targets; absent like the verdict unless it is done
 * @param tableCount the comparisons of a table with a target that it has to make
 * @param differences rows by explanation
 */
public record ReconciliationReport(
        long id,
        String source,
        Status status,
        @Nullable Verdict verdict,
        @Nullable Long unexplainedCount,
        @Nullable String cause,
        String requestedBy,
        Instant requestedAt,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt,
        @Nullable Long heals,
        @Nullable Long syncId,
        @Nullable Long healedBy,
        int tableCount,
        Map<Explanation, Long> differences,
        List<Leg> continuity,
        List<Canary> canaries,
        List<Table> tables) {
    /** One table against one target. */
    public record Table(
            String name,
            String target,
            Verdict verdict,
            @Nullable String cause,
            Finding.@Nullable Figures figures) {}

    static ReconciliationReport of(
            Reconciliation run, List<Leg> legs, List<Canary> canaries, List<Finding> findings, Rulebook rules) {
        var differences = new EnumMap<Explanation, Long>(Explanation.class);
        for (Explanation explanation : Explanation.values()) {
            differences.put(
                    explanation,
                    findings.stream()
                            .mapToLong(finding -> finding.count(explanation))
                            .sum());
        }
        return new ReconciliationReport(
                run.id(),
                run.source(),
                run.status(),
                run.verdict(),
                run.unexplainedCount(),
                run.cause(),
                run.requestedBy(),
                run.requestedAt(),
                run.startedAt(),
                run.endedAt(),
                run.heals(),
                run.syncId(),
                run.healedBy(),
                run.tableCount(),
                differences,
                legs,
                canaries,
                findings.stream()
                        .sorted(Comparator.comparing(Finding::verdict).reversed())
                        .map(finding -> shown(
                                finding,
                                rules.forTable(run.source(), TableName.parse(finding.table()))
                                        .masks()))
                        .toList());
    }

    private static Table shown(Finding finding, Masks masks) {
        Finding.Figures figures = finding.figures();
        return new Table(
                finding.table(),
                finding.target(),
                finding.verdict(),
                finding.cause(),
                figures == null ? null : figures.withDays(masks::mask));
    }
}
