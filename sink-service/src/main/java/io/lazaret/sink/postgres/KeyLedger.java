package io.lazaret.sink.postgres;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Row;
import io.lazaret.core.version.Version;
import io.lazaret.sink.apply.TableWrite;
import io.lazaret.store.delivery.KeyIds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** What a table remembers of keys besides their rows: deletions and holds. */
final class KeyLedger {
    private static final JsonMapper JSON = new JsonMapper();
    private static final int MANY_DELETES = 200;

    private final Session session;
    private final int table;
    private boolean hasDeletions;
    private boolean hasHolds;
    private boolean reusesKeys;

    KeyLedger(Session session, int table) {
        this.session = session;
        this.table = table;
    }

    /** Most tables have no holds, and a first load has no deletions: asking once spares a search for every key. */
    void refresh() {
        session.sql("""
                select exists (select from lazaret.deleted_keys where table_number = ?),
                       exists (select from lazaret.held_keys where table_number = ?)""", table, table).query(row -> {
            hasDeletions = row.getBoolean(1);
            hasHolds = row.getBoolean(2);
        });
    }

    Map<Row, Version> deletions(List<Row> keys) {
        var found = new HashMap<Row, Version>();
        if (hasDeletions) {
            find("deleted_keys", keys, found::put);
        }
        return found;
    }

    Map<Row, List<Version>> holds(List<Row> keys) {
        var found = new HashMap<Row, List<Version>>();
        if (hasHolds) {
            find(
                    "held_keys",
                    keys,
                    (key, version) -> found.computeIfAbsent(key, unused -> new ArrayList<>())
                            .add(version));
        }
        return found;
    }

    private void find(String ledger, List<Row> keys, BiConsumer<Row, Version> found) {
        if (keys.isEmpty()) {
            return;
        }
        // The offset keeps the planner from turning the search by key into a join.
        session.sql("""
                select k.place, l.version from unnest(?::text[]) with ordinality k (id, place),
                lateral (select version from lazaret.%s where table_number = ? and key_id = k.id offset 0) l""".formatted(ledger), ArrayText.of(keys, KeyIds::of), table)
                .query(row -> {
                    found.accept(keys.get(row.getInt(1) - 1), Version.fromBytes(row.getBytes(2)));
                });
    }

    void write(TableWrite write) {
        if (!write.deletes().isEmpty()) {
            hasDeletions = true;
            remember(write.deletes());
        }
        if (!write.released().isEmpty()) {
            session.sql(
                            """
                    delete from lazaret.held_keys where ctid = any (array(
                        select (select ctid from lazaret.held_keys where table_number = ? and key_id = k.id and version = k.version)
                        from unnest(?::text[], ?::bytea[]) k (id, version)))""",
                            table,
                            ArrayText.of(write.released(), released -> KeyIds.of(released.key())),
                            versions(write.released(), TableWrite.Released::version))
                    .update();
        }
        if (!write.holds().isEmpty()) {
            hasHolds = true;
            session.copy(
                    "lazaret.held_keys",
                    List.of("table_number", "key_id", "version", "key", "key_hash", "event_id"),
                    out -> write.holds()
                            .forEach(held -> out.text(Integer.toString(table))
                                    .text(KeyIds.of(held.hold().key()))
                                    .bytes(held.hold().version().toBytes())
                                    .text(json(held.hold().key()))
                                    .bytes(held.keyHash())
                                    .text(held.hold().eventId())
                                    .endRow()));
        }
    }

    /** In most tables a key is deleted only once, and a COPY costs half of an insert that looks for conflicts. */
    private void remember(List<Change> deletes) {
        if (deletes.size() >= MANY_DELETES && !reusesKeys) {
            String number = Integer.toString(table);
            reusesKeys = !session.staysUnique(() -> session.copy(
                    "lazaret.deleted_keys",
                    List.of("table_number", "key_id", "version"),
                    out -> deletes.forEach(delete -> out.text(number)
                            .text(KeyIds.of(delete.key()))
                            .bytes(delete.version().toBytes())
                            .endRow())));
            if (!reusesKeys) {
                return;
            }
        }
        session.sql(
                        """
                insert into lazaret.deleted_keys (table_number, key_id, version) select ?, * from unnest(?::text[], ?::bytea[])
                on conflict (table_number, key_id) do update set version = excluded.version, deleted_at = now()""",
                        table,
                        ArrayText.of(deletes, change -> KeyIds.of(change.key())),
                        versions(deletes, Change::version))
                .update();
    }

    private static <T> byte[][] versions(List<T> items, Function<T, Version> version) {
        return items.stream().map(item -> version.apply(item).toBytes()).toArray(byte[][]::new);
    }

    private static String json(Row key) {
        ObjectNode object = JSON.createObjectNode();
        key.names().forEach(name -> object.put(name, key.value(name)));
        return object.toString();
    }
}
