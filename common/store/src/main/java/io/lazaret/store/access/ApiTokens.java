package io.lazaret.store.access;

import java.sql.Timestamp;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The tokens that were issued or configured. A revoked one keeps its row, so that a restart does not bring it back. */
@Repository
public class ApiTokens {
    private static final String COLUMNS =
            "id, digest, user_name as \"user\", name, configured, created_at, expires_at, last_used_at";

    private final JdbcClient jdbc;

    ApiTokens(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public void addConfigured(String digest, String user) {
        jdbc.sql("""
                insert into api_token as t (digest, user_name, name, configured)
                select :digest, :user, 'From the configuration file', true
                where not exists (select from api_token where digest = :digest and user_name = :user)
                on conflict (digest) do update set user_name = :user where t.configured""").param("digest", digest).param("user", user).update();
    }

    public ApiToken issue(String digest, String user, String name, Instant expiresAt) {
        return jdbc.sql(
                        "insert into api_token (digest, user_name, name, configured, expires_at) values (?, ?, ?, false, ?) returning "
                                + COLUMNS)
                .params(digest, user, name, Timestamp.from(expiresAt))
                .query(ApiToken.class)
                .single();
    }

    /** Those that are neither revoked nor expired. */
    public List<ApiToken> live() {
        return jdbc.sql(
                        "select " + COLUMNS
                                + " from api_token where revoked_at is null and coalesce(expires_at > now(), true) order by user_name, id")
                .query(ApiToken.class)
                .list();
    }

    public void revoke(long id, String actor) {
        jdbc.sql("update api_token set revoked_by = ?, revoked_at = now() where id = ? and revoked_at is null")
                .params(actor, id)
                .update();
    }

    public void noteUse(Collection<Long> ids) {
        ids.forEach(id -> jdbc.sql("update api_token set last_used_at = now() where id = ?")
                .param(id)
                .update());
    }
}
