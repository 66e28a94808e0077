package io.lazaret.store.delivery;

import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.store.quarantine.Confirmations;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** The newest receipt of each target for each key. */
@Repository
public class Receipts {
    private final JdbcClient jdbc;
    private final Confirmations confirmations;

    Receipts(JdbcClient jdbc, Confirmations confirmations) {
        this.jdbc = jdbc;
        this.confirmations = confirmations;
    }

    /** May be told more than once, and in any order. */
    @Transactional
    public void record(List<Receipt> receipts) {
        jdbc.sql("""
                insert into receipt as r (source, key_hash, target, table_id, version, deleted)
                select distinct on (1, 2, 3) * from unnest(?::text[], ?::bytea[], ?::text[], ?::text[], ?::bytea[], ?::boolean[])
                order by 1, 2, 3, 5 desc
                on conflict (source, key_hash, target) do update
                set version = excluded.version, deleted = excluded.deleted, received_at = now()
                where excluded.version >= r.version""")
                .params(
                        receipts.stream().map(Receipt::source).toArray(String[]::new),
                        receipts.stream().map(Receipt::keyHash).toArray(byte[][]::new),
                        receipts.stream().map(Receipt::target).toArray(String[]::new),
                        receipts.stream().map(receipt -> receipt.table().id()).toArray(String[]::new),
                        receipts.stream()
                                .map(receipt -> receipt.version().toBytes())
                                .toArray(byte[][]::new),
                        receipts.stream().map(Receipt::deleted).toArray(Boolean[]::new))
                .update();
        confirmations.due(receipts.stream().map(Receipt::keyHash).toList());
    }

    /** At most one for each target. */
    public List<Receipt> of(String source, byte[] keyHash) {
        return jdbc.sql(
                        "select target, table_id, version, deleted from receipt where source = ? and key_hash = ? order by target")
                .params(source, keyHash)
                .query((row, number) -> new Receipt(
                        row.getString(1),
                        source,
                        TableName.parse(row.getString(2)),
                        keyHash,
                        Version.fromBytes(row.getBytes(3)),
                        row.getBoolean(4)))
                .list();
    }
}
