package io.lazaret.sink.postgres;

import static java.util.stream.Collectors.joining;

import io.lazaret.platform.pg.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A temporary table through which rows are merged into one table. */
final class Staging {
    /** Deleting is cheaper than truncating for the few rows of a live batch, but nothing vacuums a temporary table. */
    private static final int ROWS_BETWEEN_TRUNCATES = 1000;

    private final Session session;
    private final String name;
    private final String update;
    private final String merge;
    private int rowsSinceTruncate;

    Staging(Session session, Registration table, KeyIndex index) {
        this.session = session;
        this.name = "pg_temp.staging_" + table.number();
        var columns = new ArrayList<>(table.columns());
        columns.addAll(PostgresTable.ownColumns(table));
        session.execute("drop table if exists %1$s; create table %1$s as select %2$s from %3$s with no data"
                .formatted(name, Sql.names(columns), table.sqlName()));
        // A column that the row's shape lacks was not staged, and becomes NULL.
        String assignments = columns.stream()
                .map(Sql::name)
                .map(column -> column + " = excluded." + column)
                .collect(joining(", "));
        this.update = """
                update %s _lz_row set %s from %s excluded where (%s) = (%s) and _lz_row._lz_version < excluded._lz_version""".formatted(
                        table.sqlName(), assignments, name, index.columnsOf("_lz_row"), index.columnsOf("excluded"));
        this.merge = """
                insert into %s as _lz_row (%s) select * from %s on conflict (%s) do update set %s
                where _lz_row._lz_version is null or _lz_row._lz_version < excluded._lz_version""".formatted(table.sqlName(), Sql.names(columns), name, index.columns(), assignments);
    }

    /** Nearly always every row is there already, and an update is cheaper than an insert that meets a conflict. */
    void merge(List<String> columns, int count, Consumer<CopyRows> rows) {
        session.copy(name, columns, rows);
        // Whatever the statistics say, the join must look each row up.
        session.execute("set enable_hashjoin = off; set enable_mergejoin = off");
        if (session.update(update) < count) {
            session.execute(merge);
        }
        rowsSinceTruncate += count;
        boolean truncate = rowsSinceTruncate >= ROWS_BETWEEN_TRUNCATES;
        session.execute(
                "reset enable_hashjoin; reset enable_mergejoin; " + (truncate ? "truncate " : "delete from ") + name);
        if (truncate) {
            rowsSinceTruncate = 0;
        }
    }
}
