package io.lazaret.store.access;

import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** A person keeps the name of their first sign-in. Otherwise they could rename themselves, and approve their own repair. */
@Repository
public class SsoNames {
    private final JdbcClient jdbc;

    SsoNames(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Empty for a newcomer whose name someone else has. */
    public Optional<String> nameOf(String issuer, String subject, String claimed) {
        jdbc.sql("insert into sso_user values (?, ?, ?) on conflict do nothing")
                .params(issuer, subject, claimed)
                .update();
        return jdbc.sql("select name from sso_user where issuer = ? and subject = ?")
                .params(issuer, subject)
                .query(String.class)
                .optional();
    }
}
