package io.lazaret.store.access;

import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The password of the admin of an installation without users: first one that works once, then one that is chosen. */
@Repository
public class FirstAdminLogin {
    private final JdbcClient jdbc;

    FirstAdminLogin(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Says whether it was taken, which it is until a password has been chosen. */
    public boolean offer(String hash) {
        return jdbc.sql("""
                insert into first_admin as a (password_hash) values (?)
                on conflict (only_row) do update set password_hash = excluded.password_hash where not a.chosen""").param(hash).update() == 1;
    }

    public Optional<String> hash() {
        return jdbc.sql("select password_hash from first_admin where password_hash is not null")
                .query(String.class)
                .optional();
    }

    /** Says whether it still held. Of two sign-ins with a one-time password, one succeeds. */
    public boolean use(String hash) {
        return jdbc.sql(
                                "update first_admin set password_hash = case when chosen then password_hash end where password_hash = ?")
                        .param(hash)
                        .update()
                == 1;
    }

    public boolean awaitsChoice() {
        return jdbc.sql("select exists (select from first_admin where not chosen)")
                .query(Boolean.class)
                .single();
    }

    public boolean choose(String hash) {
        return jdbc.sql("update first_admin set password_hash = ?, chosen = true where not chosen")
                        .param(hash)
                        .update()
                == 1;
    }
}
