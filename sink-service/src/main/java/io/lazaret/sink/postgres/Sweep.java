package io.lazaret.sink.postgres;

import io.lazaret.core.event.KeyRange;
import io.lazaret.core.version.Version;
import io.lazaret.platform.pg.Sql;
import java.util.HexFormat;
import java.util.function.Consumer;

/** Removes what a TRUNCATE, a finished sync or a change of key has left behind in one table. */
final class Sweep {
    private final Session session;
    private final Registration table;
    private final String floor;

    private final Consumer<String> beforeDeleting;

    /** {@code beforeDeleting} is told which rows are about to go, as a condition on {@code _lz_row}. */
    Sweep(Session session, Registration table, Version floor, Consumer<String> beforeDeleting) {
        this.beforeDeleting = beforeDeleting;
        this.session = session;
        this.table = table;
        this.floor = "'\\x" + HexFormat.of().formatHex(floor.toBytes()) + "'::bytea";
    }

    /** Leaves no row, hold or deletion, whatever its version. */
    void everything() {
        session.execute(deletion("true"));
        releaseAll();
        session.execute("delete from lazaret.deleted_keys where table_number = " + table.number());
    }

    void releaseAll() {
        release("true");
    }

    void truncate() {
        session.execute(deletion(isOld()));
        release("version < " + floor);
        raiseFloor();
    }

    void whole(KeyIndex index) {
        session.execute(deletion(isOld() + " and " + isUnspared(index.id())));
        release("version < %s and %s".formatted(floor, isUnspared("h.key_id")));
        raiseFloor();
    }

    /** The table's floor cannot speak for a part of it, so each swept key is remembered as deleted. */
    void range(KeyIndex index, KeyRange range, String type) {
        String swept =
                String.join(" and ", within(Sql.name(range.column()), range, type), isOld(), isUnspared(index.id()));
        remember(deletion(swept) + " returning " + index.id());
        String released = "version < %s and %s and %s"
                .formatted(
                        floor,
                        within("(key ->> %s)".formatted(Sql.literal(range.column())), range, type),
                        isUnspared("h.key_id"));
        remember("select distinct key_id from lazaret.held_keys h where table_number = %d and %s"
                .formatted(table.number(), released));
        release(released);
    }

    private String deletion(String condition) {
        beforeDeleting.accept(condition);
        return "delete from %s _lz_row where %s".formatted(table.sqlName(), condition);
    }

    private static String within(String value, KeyRange range, String type) {
        // The bounds are not cast to the column's modifier, which would cut or round them.
        String base = ColumnTypes.unbounded(type);
        boolean collated = base.equals("text") || base.equals("character varying") || base.equals("bpchar");
        return "%s::%s%s between %s and %s"
                .formatted(
                        value,
                        base,
                        collated ? " collate \"C\"" : "",
                        Sql.literal(range.from()),
                        Sql.literal(range.to()));
    }

    /** A row that somebody added by hand has no version. */
    private String isOld() {
        return "(_lz_version < %s or _lz_version is null)".formatted(floor);
    }

    private String isUnspared(String keyId) {
        return "not exists (select from lazaret.held_keys _lz_hold where _lz_hold.table_number = %d and _lz_hold.key_id = %s and _lz_hold.version >= %s offset 0)"
                .formatted(table.number(), keyId, floor);
    }

    private void remember(String keyIds) {
        session.execute("""
                with swept (key_id) as (%s)
                insert into lazaret.deleted_keys as d (table_number, key_id, version) select %d, key_id, %s from swept where key_id is not null
                on conflict (table_number, key_id) do update set version = greatest(d.version, excluded.version), deleted_at = now()""".formatted(keyIds, table.number(), floor));
    }

    private void release(String condition) {
        session.execute("""
                with released as (delete from lazaret.held_keys h where table_number = %1$d and %2$s returning key_hash)
                insert into lazaret.receipts
                select source, table_id, key_hash, %3$s, true from released, lazaret.tables where number = %1$d and strpos(source, ':') = 0""".formatted(table.number(), condition, floor));
    }

    private void raiseFloor() {
        session.execute("update lazaret.tables set floor = greatest(floor, %s) where number = %d"
                .formatted(floor, table.number()));
    }
}
