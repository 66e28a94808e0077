package io.lazaret.control.proof;

import com.google.common.collect.Lists;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.KeyRange;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import io.lazaret.store.reconcile.Explanation;
import io.lazaret.store.reconcile.Finding;
import io.lazaret.store.reconcile.Findings;
import io.lazaret.store.reconcile.Reconciliation;
import io.lazaret.store.schema.SchemaRegistry;
import io.lazaret.store.source.SourceTable;
import io.lazaret.store.source.SourceTables;
import io.lazaret.store.sync.SyncJobs;
import io.lazaret.store.sync.TableSyncs;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Asks for the least sync that covers a reconciliation's unexplained rows. */
@Component
class Healing {
    /** Each range is a sync with a floor and a sweep of its own, so more keys than this share ranges with their neighbours. */
    private static final int MOST_RANGES = 20;

    record Begun(long syncId, List<String> tables) {}

    private final Findings findings;
    private final SourceTables tables;
    private final SchemaRegistry schemas;
    private final SyncJobs jobs;
    private final TableSyncs syncs;
    private final Obstacles obstacles;
    private final JdbcClient jdbc;

    Healing(
            Findings findings,
            SourceTables tables,
            SchemaRegistry schemas,
            SyncJobs jobs,
            TableSyncs syncs,
            Obstacles obstacles,
            JdbcClient jdbc) {
        this.findings = findings;
        this.tables = tables;
        this.schemas = schemas;
        this.jobs = jobs;
        this.syncs = syncs;
        this.obstacles = obstacles;
        this.jdbc = jdbc;
    }

    /** Joins the caller's transaction. */
    Begun begin(Reconciliation run, String actor) {
        String source = run.source();
        if (obstacles.of(source).stream().anyMatch(obstacle -> obstacle.kind() == Obstacle.Kind.HALT)) {
            throw LazaretException.conflict(
                    "SOURCE_HALTED",
                    "%s has halted. Nothing was started. A sync of all tables closes its gap, and heals these rows too."
                            .formatted(source));
        }
        Map<String, Long> most = findings.of(run.id()).stream()
                .collect(
                        Collectors.toMap(Finding::table, finding -> finding.count(Explanation.UNEXPLAINED), Math::max));
        List<SourceTable> ailing = tables.of(source).stream()
                .filter(table ->
                        table.isCaptured() && most.getOrDefault(table.name().id(), 0L) > 0)
                .toList();
        if (ailing.isEmpty()) {
            throw LazaretException.conflict(
                    "NOTHING_TO_HEAL",
                    "The tables with unexplained rows are no longer captured, so nothing was synced.");
        }
        long job = jobs.open(source, actor, "the unexplained rows of reconciliation " + run.id());
        for (SourceTable table : ailing) {
            boolean allListed = most.getOrDefault(table.name().id(), 0L) <= Finding.MOST_LISTED;
            List<KeyRange> ranges = allListed
                    ? ranges(
                            schemas.get(source, table.name(), table.schemaVersion()),
                            findings.unexplainedKeys(run.id(), table.name()))
                    : List.of();
            if (ranges.isEmpty()) {
                syncs.add(job, source, table.name(), null);
            }
            ranges.forEach(range -> syncs.add(job, source, table.name(), range));
        }
        return new Begun(job, ailing.stream().map(table -> table.name().id()).toList());
    }

    private List<String> inOrder(Column column, String[] values) {
        String type = KeyRange.isText(column) ? "text collate \"C\"" : column.type();
        try {
            return jdbc.sql("select key from unnest(?::text[]) key order by key::" + type + ", key")
                    .param(values)
                    .query((row, number) -> row.getString(1))
                    .list();
        } catch (DataIntegrityViolationException e) {
            throw LazaretException.conflict(
                    "BAD_KEY_RANGE",
                    "A target has a key that the source's column %s cannot take. Nothing was started. Sync the whole table."
                            .formatted(column.name()));
        }
    }

    /** None where only the whole table will do. */
    private List<KeyRange> ranges(TableSchema shape, List<Row> keys) {
        Column column = shape.column(shape.key().get(0)).orElseThrow();
        String[] values =
                keys.stream().map(key -> key.value(column.name())).distinct().toArray(String[]::new);
        if (!KeyRange.suits(column) || Arrays.asList(values).contains(null)) {
            return List.of();
        }
        List<String> ordered = inOrder(column, values);

        return Lists.partition(ordered, (ordered.size() + MOST_RANGES - 1) / MOST_RANGES).stream()
                .map(run -> new KeyRange(column.name(), run.get(0), run.get(run.size() - 1)))
                .toList();
    }
}
