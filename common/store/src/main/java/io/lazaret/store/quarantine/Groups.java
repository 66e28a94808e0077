package io.lazaret.store.quarantine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.rules.Stage;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.crypto.Keyring;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The groups of held records. What a group is never changes, so each is read once. */
@Repository
public class Groups {
    public record Note(String text, String author, Instant at) {}

    private final JdbcClient jdbc;
    private final Keyring keyring;
    private final Map<Integer, Group> known = new ConcurrentHashMap<>();

    Groups(JdbcClient jdbc, Keyring keyring) {
        this.jdbc = jdbc;
        this.keyring = keyring;
    }

    /** The id of the arrival's group, which is made if it is the first of its kind. */
    int idFor(Cause cause, Withheld first) {
        List<Object> identity = List.of(
                cause.source(),
                cause.table().id(),
                cause.stage().name(),
                Objects.requireNonNullElse(cause.target(), ""),
                cause.reasonCodes().toArray(String[]::new),
                cause.ruleVersion());
        var select = jdbc.sql("""
                        select id from held_group
                        where (source, table_id, stage, target, reason_codes, rule_version) = (?, ?, ?, ?, ?::text[], ?)""").params(identity).query(Integer.class);
        return select.optional().orElseGet(() -> {
            jdbc.sql("""
                            insert into held_group (source, table_id, stage, target, reason_codes, rule_version, owner, reasons)
                            values (?, ?, ?, ?, ?, ?, ?, ?::jsonb) on conflict do nothing""")
                    .params(identity)
                    .params(first.owner(), Reasons.write(first.reasons()))
                    .update();
            return select.single();
        });
    }

    public Group get(int id) {
        Group group = known.get(id);
        if (group == null) {
            group = jdbc.sql("select * from held_group where id = ?")
                    .param(id)
                    .query(Groups::read)
                    .optional()
                    .orElseThrow(
                            () -> LazaretException.notFound("UNKNOWN_GROUP", "There is no group %d.".formatted(id)));
            known.put(id, group);
        }
        return group;
    }

    public List<Group> all() {
        return jdbc.sql("select id from held_group order by id").query((row, number) -> row.getInt(1)).list().stream()
                .map(this::get)
                .toList();
    }

    /** People paste values into notes, so a note is sealed like a payload. A blank one is removed. */
    public void setNote(int id, String text, String author) {
        jdbc.sql("update held_group set sealed_note = ?::bytea, note_author = ?, noted_at = now() where id = ?")
                .param(text.isBlank() ? null : keyring.seal(text.getBytes(UTF_8), noteIdentity(id)))
                .params(author, id)
                .update();
    }

    public Map<Integer, Note> notes() {
        var notes = new HashMap<Integer, Note>();
        jdbc.sql("select id, sealed_note, note_author, noted_at from held_group where sealed_note is not null")
                .query(row -> {
                    String text = new String(keyring.open(row.getBytes(2), noteIdentity(row.getInt(1))), UTF_8);
                    notes.put(
                            row.getInt(1),
                            new Note(text, row.getString(3), row.getTimestamp(4).toInstant()));
                });
        return notes;
    }

    private static String noteIdentity(int id) {
        return "note/1/" + id;
    }

    private static Group read(ResultSet row, int number) throws SQLException {
        String target = row.getString("target");
        var cause = new Cause(
                row.getString("source"),
                TableName.parse(row.getString("table_id")),
                Stage.valueOf(row.getString("stage")),
                target.isEmpty() ? null : target,
                List.of((String[]) row.getArray("reason_codes").getArray()),
                row.getString("rule_version"));
        return new Group(row.getInt("id"), cause, row.getString("owner"), Reasons.read(row.getString("reasons")));
    }
}
