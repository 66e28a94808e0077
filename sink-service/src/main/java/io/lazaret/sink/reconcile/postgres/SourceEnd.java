package io.lazaret.sink.reconcile.postgres;

import io.lazaret.core.event.KeyRange;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Lsn;
import io.lazaret.platform.config.SourceProperties;
import io.lazaret.platform.pg.Sql;
import io.lazaret.sink.reconcile.compare.Pulse;
import io.lazaret.sink.reconcile.compare.Side;
import io.lazaret.sink.reconcile.compare.Subject;
import io.lazaret.sink.reconcile.compare.Unsettled;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A source, as a reconciliation reads it. It writes nothing but a marker to the log, or to the canary's table. */
public final class SourceEnd implements AutoCloseable {
    private final SourceProperties settings;
    private final GentleSession session;

    public SourceEnd(String source, SourceProperties settings, Pulse pulse) {
        this.settings = settings;
        session = new GentleSession(settings.database(), "The source " + source, pulse);
    }

    /** Every transaction that a query has seen so far committed below this position. */
    public long logPosition() {
        return Lsn.parse(session.one("select pg_current_wal_insert_lsn()::text", row -> row.getString(1)));
    }

    /** Commits a message that touches no table, and gives a position below its commit. */
    public long mark() {
        return Lsn.parse(session.one(
                "select pg_logical_emit_message(true, 'lazaret_canary', '')::text", row -> row.getString(1)));
    }

    public boolean mayWrite(TableName table) {
        return session.one(
                "select coalesce(bool_and(has_table_privilege(to_regclass(?), act)), false) from unnest(array['insert', 'update', 'delete']) act",
                row -> row.getBoolean(1),
                Sql.name(table));
    }

    /** Runs and commits one statement on the canary's table, which must return a row. */
    public void write(String sql, Object... parameters) {
        session.query(sql, row -> true, parameters);
    }

    public Side side(Subject subject) {
        return queries(subject);
    }

    /** The key and these columns of each row with one of the keys. */
    public List<Row> read(Subject subject, List<Row> keys, List<String> columns) {
        TableSchema shape = subject.shape();
        List<String> names = shape.columnNames().stream()
                .filter(name -> shape.key().contains(name) || columns.contains(name))
                .toList();
        return queries(subject).select(keys, "", row -> TableQueries.rowOf(row, names), names);
    }

    public List<Row> sample(Subject subject, int count) {
        return queries(subject).sample(count).stream().distinct().toList();
    }

    private TableQueries queries(Subject subject) {
        TableSchema shape = subject.shape();
        var layout = TableQueries.Layout.of(session, shape.table())
                .filter(found -> found.types().keySet().containsAll(shape.columnNames()))
                .orElseThrow(() -> new Unsettled("The source renamed, dropped or altered it meanwhile."));
        // A business key may have no index, and other types may have no equality that an index knows.
        boolean isIndexed = settings.optionsOf(shape.table()).key().isEmpty()
                && shape.key().stream()
                        .flatMap(name -> shape.column(name).stream())
                        .allMatch(KeyRange::suits);
        return new TableQueries(
                session,
                subject,
                layout,
                keys -> isIndexed
                        ? TableQueries.Condition.onColumns(
                                shape.key(),
                                name -> widest(shape.column(name).orElseThrow().type()),
                                keys)
                        : Optional.empty(),
                settings.sync().maxRate().toBytes());
    }

    /** A key that only the target has may be too large for the source's column. */
    private static String widest(String type) {
        return Set.of("smallint", "integer").contains(type) ? "bigint" : type;
    }

    @Override
    public void close() {
        session.close();
    }
}
