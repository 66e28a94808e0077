package io.lazaret.platform.config;

import io.lazaret.core.schema.Glob;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.pg.Database;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * A PostgreSQL database whose changes are captured.
 *
 * @param tables globs over {@code schema.table}
 * @param exclude globs of tables to leave out all the same
 * @param slot a slot made by the DBA, in place of {@code <name>_<source>}
 * @param publication a publication kept by the DBA, which Lazaret then never alters
 * @param walBudget retained WAL at which the slot is released; by default {@code max_slot_wal_keep_size}, else 64 GB
 * @param maxRowSize a larger row is quarantined by its key
 * @param atomic readers of a target see each source transaction whole or not at all
 */
public record SourceProperties(
        String url,
        @Nullable String username,
        @Nullable String password,
        @DefaultValue("public.*") List<String> tables,
        @DefaultValue List<String> exclude,
        @DefaultValue List<TableOptions> options,
        @Nullable String slot,
        @Nullable String publication,
        @Nullable DataSize walBudget,
        @DefaultValue("128MB") DataSize maxRowSize,
        @DefaultValue("false") boolean atomic,
        @DefaultValue SyncProperties sync) {

    public SourceProperties {
        Database.requireUrl("source", url);
    }

    public Database database() {
        return new Database(url, username, password);
    }

    public boolean selects(TableName table) {
        return matchesAny(tables, table) && !matchesAny(exclude, table);
    }

    /** The options of every entry that matches, taken together. */
    public TableOptions optionsOf(TableName table) {
        return options.stream()
                .filter(entry -> new Glob(entry.table()).matches(table.id()))
                .reduce(TableOptions.none(table), TableOptions::and);
    }

    public DeleteMode deletesOf(TableName table) {
        return Objects.requireNonNull(optionsOf(table).deletes());
    }

    private static boolean matchesAny(List<String> globs, TableName table) {
        return globs.stream().anyMatch(glob -> new Glob(glob).matches(table.id()));
    }

    @Override
    public String toString() {
        return database().toString();
    }
}
