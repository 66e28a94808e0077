package io.lazaret.store.reveal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.crypto.Keyring;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reveals and their grants. The store's clock ends them, so no worker has to, and all processes agree. */
@Repository
public class RevealBook {
    private final JdbcClient jdbc;
    private final Keyring keyring;

    RevealBook(JdbcClient jdbc, Keyring keyring) {
        this.jdbc = jdbc;
        this.keyring = keyring;
    }

    /** A request that nobody answers lapses after a day. */
    public Reveal add(String requester, String reason, long[] recordIds, List<String> sources, int minutes) {
        long id = jdbc.sql("select nextval('reveal_id_seq')").query(Long.class).single();
        jdbc.sql("""
                insert into reveal (id, requester, sealed_reason, record_ids, sources, minutes, ends_at)
                values (?, ?, ?, ?, ?, ?, now() + interval '1 day')""")
                .params(
                        id,
                        requester,
                        keyring.seal(reason.getBytes(UTF_8), identity(id)),
                        recordIds,
                        sources.toArray(String[]::new),
                        minutes)
                .update();
        return get(id);
    }

    public Reveal get(long id) {
        return only(id, select("where id = ?", id));
    }

    public Reveal lock(long id) {
        return only(id, select("where id = ? for update", id));
    }

    public List<Reveal> newest(long before, int limit) {
        return select("where id < ? order by id desc limit ?", before, limit);
    }

    /** Those that are pending or granted, newest first. */
    public List<Reveal> open() {
        return select("where status in ('PENDING', 'GRANTED') and ends_at > now() order by id desc");
    }

    public void grant(long id, String decider) {
        jdbc.sql(
                        "update reveal set status = 'GRANTED', decided_by = ?, ends_at = now() + minutes * interval '1 minute' where id = ?")
                .params(decider, id)
                .update();
    }

    public void refuse(long id, String decider) {
        jdbc.sql("update reveal set status = 'REFUSED', decided_by = ?, ends_at = now() where id = ?")
                .params(decider, id)
                .update();
    }

    public void end(long id, String actor) {
        jdbc.sql("update reveal set status = 'ENDED', ended_by = ?, ends_at = now() where id = ?")
                .params(actor, id)
                .update();
    }

    private List<Reveal> select(String rest, Object... parameters) {
        return jdbc.sql("select *, status in ('PENDING', 'GRANTED') and ends_at <= now() as expired from reveal "
                        + rest)
                .params(parameters)
                .query(this::read)
                .list();
    }

    private Reveal read(ResultSet row, int number) throws SQLException {
        long id = row.getLong("id");
        return new Reveal(
                id,
                row.getBoolean("expired") ? Reveal.Status.EXPIRED : Reveal.Status.valueOf(row.getString("status")),
                row.getString("requester"),
                new String(keyring.open(row.getBytes("sealed_reason"), identity(id)), UTF_8),
                List.of((Long[]) row.getArray("record_ids").getArray()),
                List.of((String[]) row.getArray("sources").getArray()),
                row.getInt("minutes"),
                row.getTimestamp("requested_at").toInstant(),
                row.getTimestamp("ends_at").toInstant(),
                row.getString("decided_by"),
                row.getString("ended_by"));
    }

    private static Reveal only(long id, List<Reveal> found) {
        return found.stream()
                .findFirst()
                .orElseThrow(() -> LazaretException.notFound("UNKNOWN_REVEAL", "There is no reveal %d.".formatted(id)));
    }

    private static String identity(long id) {
        return "reveal/1/" + id;
    }
}
