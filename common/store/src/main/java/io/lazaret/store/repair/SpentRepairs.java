package io.lazaret.store.repair;

import io.lazaret.platform.crypto.Keyring;
import java.time.Instant;
import java.time.ZoneOffset;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Repairs whose records have all been erased or have expired. People type values into a repair, so those go too. */
@Repository
public class SpentRepairs {
    private final JdbcClient jdbc;
    private final RepairRepository repairs;
    private final Keyring keyring;

    SpentRepairs(JdbcClient jdbc, RepairRepository repairs, Keyring keyring) {
        this.jdbc = jdbc;
        this.repairs = repairs;
        this.keyring = keyring;
    }

    /** A standing repair is for records to come, and keeps its patch while it stands. */
    @Transactional
    public void forget(Instant now) {
        jdbc.sql("""
                        select id from repair p
                        where not forgotten and not (status = 'APPROVED' and coalesce(standing_until > ?, false)) and not exists (
                            select from repair_member m join held_record r on r.id = m.record_id
                            where m.repair_id = p.id and m.forecast in ('PASSES', 'STILL_FAILS') and r.status <> 'ERASED')
                        order by id""")
                .param(now.atOffset(ZoneOffset.UTC))
                .query((row, number) -> row.getLong(1))
                .list()
                .forEach(id -> repairs.lock(id).forget(now, keyring));
    }
}
