package io.lazaret.sink.reconcile.postgres;

import io.lazaret.core.schema.Mapping;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.platform.pg.Database;
import io.lazaret.sink.reconcile.compare.Pulse;
import io.lazaret.sink.reconcile.compare.Subject;
import io.lazaret.sink.reconcile.compare.TargetEnd;
import io.lazaret.sink.reconcile.compare.TargetSide;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A PostgreSQL target, as a reconciliation reads it. */
public final class PostgresEnd implements TargetEnd {
    private final String source;
    private final long bytesPerSecond;
    private final GentleSession session;

    public PostgresEnd(String target, Database database, String source, long bytesPerSecond, Pulse pulse) {
        this.source = source;
        this.bytesPerSecond = bytesPerSecond;
        session = new GentleSession(database, "The target " + target, pulse);
    }

    @Override
    public Optional<Version> completeThrough() {
        if (!isInstalled()) {
            return Optional.empty();
        }
        List<Version> barriers =
                session.query("""
                select coalesce(barrier, ?) from lazaret.offsets o
                left join lazaret.partitions p on p.source = o.reader and p.number = o.partition
                where o.reader = ?""", row -> Version.fromBytes(row.getBytes(1)), Version.ORIGIN.toBytes(), source);
        return barriers.stream().min(Comparator.naturalOrder());
    }

    private boolean isInstalled() {
        return session.one("select to_regclass('lazaret.layout') is not null", row -> row.getBoolean(1));
    }

    @Override
    public Mapping mapping(TableName table) {
        return session
                .query(
                        "select mapping from lazaret.mappings where source = ? and table_id = ?",
                        row -> Mapping.parse(row.getString(1)),
                        source,
                        table.id())
                .stream()
                .findFirst()
                .orElse(Mapping.NONE);
    }

    @Override
    public TargetSide side(Subject subject) {
        return new PostgresSide(
                session, source, subject, mapping(subject.shape().table()), bytesPerSecond);
    }

    @Override
    public void close() {
        session.close();
    }
}
