package io.lazaret.store.lease;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.work.Instance;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Leases by name, timed by the store's clock alone. */
@Repository
public class Leases {
    private static final String TERM = "interval '20 seconds'";

    private final JdbcClient jdbc;
    private final Instance instance;

    Leases(JdbcClient jdbc, Instance instance) {
        this.jdbc = jdbc;
        this.instance = instance;
    }

    /** Succeeds where the lease is free, has run out, or was this instance's before a restart. */
    public Optional<Lease> acquire(String name) {
        return jdbc.sql("""
                        insert into lease as l (name, holder, token, expires_at) values (?, ?, 1, now() + %s)
                        on conflict (name) do update set holder = excluded.holder, token = l.token + 1, expires_at = excluded.expires_at
                        where l.expires_at < now() or l.holder = excluded.holder
                        returning name, token""".formatted(TERM))
                .params(name, instance.id())
                .query(Lease.class)
                .optional();
    }

    /** Inside a transaction this also fences its other writes, since nobody can take the lease before it ends. */
    public void renew(Lease lease) {
        int renewed = jdbc.sql("update lease set expires_at = now() + " + TERM + " where name = ? and token = ?")
                .params(lease.name(), lease.token())
                .update();
        if (renewed == 0) {
            throw LazaretException.conflict(
                    "LEASE_LOST",
                    "Another replica has taken over %s, and goes on from the stored position.".formatted(lease.name()));
        }
    }

    /** In one transaction, which fails if another replica has taken over. */
    @Transactional
    public void fenced(Lease lease, Runnable writes) {
        renew(lease);
        writes.run();
    }

    public boolean isHeld(String name) {
        return jdbc.sql("select exists (select from lease where name = ? and expires_at > now())")
                .param(name)
                .query(Boolean.class)
                .single();
    }

    /** The names of the leases that begin so and are held, in their order. */
    public List<String> heldUnder(String prefix) {
        return jdbc.sql("select name from lease where starts_with(name, ?) and expires_at > now() order by name")
                .param(prefix)
                .query((row, number) -> row.getString(1))
                .list();
    }

    /** For leases that are named after their holders, and whose tokens fence nothing. */
    public void forgetExpiredUnder(String prefix) {
        jdbc.sql("delete from lease where starts_with(name, ?) and expires_at <= now()")
                .param(prefix)
                .update();
    }

    public void release(Lease lease) {
        jdbc.sql("update lease set expires_at = now() where name = ? and token = ?")
                .params(lease.name(), lease.token())
                .update();
    }
}
