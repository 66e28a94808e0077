package io.lazaret.store.quarantine;

import io.lazaret.core.version.Version;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Keys whose records must be compared with their receipts. A receipt and a held record each put their key here in
 * their own transaction, so whichever commits last is looked at with the other in view.
 */
@Repository
public class Confirmations {
    private final JdbcClient jdbc;

    Confirmations(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Joins the caller's transaction. The hashes are those of {@link RecordKeys}. */
    public void due(List<byte[]> keyHashes) {
        if (!keyHashes.isEmpty()) {
            jdbc.sql("insert into confirmation_due (key_hash) select unnest(?::bytea[])")
                    .param(keyHashes.toArray(byte[][]::new))
                    .update();
        }
    }

    /** Has every record that waits for receipts looked at again, since a target that owed one may have been removed. */
    public void dueForAllSent() {
        jdbc.sql("""
                insert into confirmation_due (key_hash)
                select coalesce(receipt_key, key_hash) from replay_task join held_record on id = record_id where due_at = 'infinity'""").update();
    }

    /** The version that each target has reported, by key and then by target. */
    public Map<Hash, Map<String, Version>> receipts(List<HeldRecord> records) {
        var receipts = new HashMap<Hash, Map<String, Version>>();
        jdbc.sql(
                        "select key_hash, target, version from unnest(?::text[], ?::bytea[]) k (source, key_hash) join receipt using (source, key_hash)")
                .params(
                        records.stream().map(record -> record.cause().source()).toArray(String[]::new),
                        Hash.array(records.stream().map(HeldRecord::receiptKey).toList()))
                .query(row -> {
                    receipts.computeIfAbsent(new Hash(row.getBytes(1)), key -> new HashMap<>())
                            .put(row.getString(2), Version.fromBytes(row.getBytes(3)));
                });
        return receipts;
    }

    /**
     * Takes keys off the list, to which they return if the caller's transaction fails. It gives those that have a
     * receipt or several records, which in a flood is hardly any, and nothing at all if the list was empty.
     */
    public Optional<Set<Hash>> take(int limit) {
        List<Optional<Hash>> taken = jdbc.sql("""
                        with taken as (
                            delete from confirmation_due
                            where id = any(array(select id from confirmation_due order by id limit ? for update skip locked))
                            returning key_hash)
                        select (
                            select t.key_hash from held_record r where r.key_hash = t.key_hash or r.receipt_key = t.key_hash
                            having count(*) > 1 or exists (
                                select from receipt c
                                where c.key_hash = t.key_hash and c.source = (select source from held_group where id = min(r.group_id))))
                        from taken t""")
                .param(limit)
                .query((row, number) -> Optional.ofNullable(row.getBytes(1)).map(Hash::new))
                .list();
        return taken.isEmpty()
                ? Optional.empty()
                : Optional.of(taken.stream().flatMap(Optional::stream).collect(Collectors.toSet()));
    }
}
