package io.lazaret.control.schema;

import io.lazaret.control.security.ForSource;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Lsn;
import io.lazaret.core.version.Version;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.pg.Slot;
import io.lazaret.platform.work.Failures;
import io.lazaret.store.quarantine.Cause;
import io.lazaret.store.quarantine.Census;
import io.lazaret.store.quarantine.GroupTally;
import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.store.schema.MigrationProgress;
import io.lazaret.store.schema.SchemaChanges;
import io.lazaret.store.source.Position;
import io.lazaret.store.source.SourceState;
import io.lazaret.store.source.SourceStates;
import io.lazaret.store.source.SourceTables;
import io.lazaret.store.sync.TableSyncs;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Tells when nothing of a table is on its way any more, so that its key can change. A drain stores and stops nothing. */
@Service
@MayBrowse
public class Drains {
    /**
     * How far a table has drained.
     *
     * @param position in the source's log, from which on the table must not be written
     * @param openRecords held records, which only people can settle
     * @param waitsFor in sentences; empty once it is complete
     */
    public record Drain(
            String source, String table, String position, boolean complete, long openRecords, List<String> waitsFor) {}

    private final LazaretProperties properties;
    private final SourceStates states;
    private final SourceTables tables;
    private final TableSyncs syncs;
    private final SchemaChanges changes;
    private final MigrationProgress progress;
    private final Census census;

    Drains(
            LazaretProperties properties,
            SourceStates states,
            SourceTables tables,
            TableSyncs syncs,
            SchemaChanges changes,
            MigrationProgress progress,
            Census census) {
        this.properties = properties;
        this.states = states;
        this.tables = tables;
        this.syncs = syncs;
        this.changes = changes;
        this.progress = progress;
        this.census = census;
    }

    /** Asks the source where its log ends now. */
    @ForSource(Right.OPERATE)
    public Drain begin(String source, @Nullable String table) {
        TableName name = captured(source, table);
        try (Connection connection = properties.source(source).database().connect()) {
            return at(source, name, Slot.endOfLog(connection));
        } catch (SQLException e) {
            throw new LazaretException(
                    LazaretException.Kind.UNAVAILABLE,
                    "SOURCE_UNAVAILABLE",
                    "%s did not say where its log ends (%s). Try again.".formatted(source, Failures.describe(e)),
                    e);
        }
    }

    @ForSource(Right.BROWSE)
    public Drain get(String source, String table, String position) {
        if (!position.matches("[0-7]?\\p{XDigit}{1,7}/\\p{XDigit}{1,8}")) {
            throw LazaretException.invalid("BAD_PARAMETER", "The position is not one that the start of a drain gave.");
        }
        return at(source, captured(source, table), Lsn.parse(position));
    }

    private Drain at(String source, TableName table, long lsn) {
        int epoch = states.of(source)
                .map(SourceState::position)
                .map(Position::epoch)
                .orElse(Integer.MAX_VALUE);
        var waits = new ArrayList<String>();
        // The targets come first: a record is in quarantine before they pass it.
        progress.targetsBehind(source, table, new Version(epoch, lsn, 0, 0))
                .forEach(target -> waits.add(target + " has yet to take the last changes."));
        if (syncs.open(source).stream().anyMatch(sync -> sync.table().equals(table))) {
            waits.add("A sync of the table has yet to end.");
        }
        changes.unfinished(source).stream()
                .filter(change -> change.change().concerns(table))
                .forEach(change -> waits.add("Schema change %d has yet to end.".formatted(change.id())));
        long open = openRecords(census, source, table);
        if (open > 0) {
            waits.add("Quarantine holds %,d of its records. Repair or drop them.".formatted(open));
        }
        return new Drain(source, table.id(), Lsn.format(lsn), waits.isEmpty(), open, waits);
    }

    /** Without those that wait for a schema change. */
    static long openRecords(Census census, String source, TableName table) {
        return census.tallies(RecordFilter.ANY).stream()
                .filter(tally -> {
                    Cause cause = tally.group().cause();
                    return tally.status().isOpen()
                            && cause.source().equals(source)
                            && cause.table().equals(table)
                            && cause.schemaChange() == null;
                })
                .mapToLong(GroupTally::records)
                .sum();
    }

    private TableName captured(String source, @Nullable String table) {
        properties.source(source);
        return tables.captured(source, table).name();
    }
}
