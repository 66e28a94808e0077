package io.lazaret.store.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import io.lazaret.core.erasure.Erasable;
import io.lazaret.core.erasure.Erased;
import io.lazaret.core.erasure.Mark;
import io.lazaret.core.rules.Rulebook;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.crypto.KeyedHash;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.platform.pg.Sql;
import io.lazaret.store.contract.Contracts;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The keyed hashes that keep erased records from coming back. It is cheap enough to ask for every batch. */
@Repository
public class ErasureMarks {
    /** How long a process may go on without new marks. */
    static final Duration LAG = Duration.ofMillis(500);

    private static final String LOCK = "(hashtext('erasure_mark'))";

    private record Seen(long lastMark, long atNanos, Map<String, Known> bySource) {}

    private record Known(int edition, Erased erased) {}

    private final JdbcClient jdbc;
    private final Contracts contracts;
    private final KeyedHash hash;
    private volatile Seen seen = new Seen(0, System.nanoTime() - 2 * LAG.toNanos(), Map.of());

    ErasureMarks(JdbcClient jdbc, Contracts contracts, Keyring keyring) {
        this.jdbc = jdbc;
        this.contracts = contracts;
        this.hash = keyring.hash("erasure 1");
    }

    /** What is erased, or was half a second ago. */
    public Erased current(String source) {
        if (System.nanoTime() - seen.atNanos() > LAG.toNanos()) {
            refresh();
        }
        Seen now = seen;
        if (now.lastMark() == 0) {
            return Erased.NOTHING;
        }
        int edition = contracts.current().edition();
        Known known = now.bySource().get(source);
        if (known == null || known.edition() != edition) {
            List<Mark> marks = jdbc.sql("select * from erasure_mark where source = ?")
                    .param(source)
                    .query(ErasureMarks::read)
                    .list();
            known = new Known(edition, erased(source, marks));
            now.bySource().put(source, known);
        }
        return known.erased();
    }

    /** From now on this process knows every mark that has been committed. */
    public void refresh() {
        long began = System.nanoTime();
        long last = jdbc.sql("select coalesce(max(id), 0) from erasure_mark")
                .query(Long.class)
                .single();
        note(last, began);
    }

    /** A slower thread must not put an older answer over a newer one. */
    private synchronized void note(long lastMark, long atNanos) {
        Seen old = seen;
        seen = lastMark > old.lastMark()
                ? new Seen(lastMark, atNanos, new ConcurrentHashMap<>())
                : new Seen(old.lastMark(), atNanos, old.bySource());
    }

    /**
     * For a transaction that stores payloads. Until it ends no mark is added, so a record is either known to be
     * erased, or committed before its erasure begins to search.
     */
    public void fence() {
        jdbc.sql("select pg_advisory_xact_lock_shared" + LOCK).query().listOfRows();
        refresh();
    }

    /** Joins the caller's transaction, which must hold no lock on a held record. */
    public void add(long erasureId, String source, List<Mark> marks) {
        if (marks.isEmpty()) {
            return;
        }
        jdbc.sql("select pg_advisory_xact_lock" + LOCK).query().listOfRows();
        for (Mark mark : marks) {
            jdbc.sql(
                            "insert into erasure_mark (erasure_id, source, table_id, fields, of_subject, digest) values (?, ?, ?, ?, ?, ?)")
                    .params(
                            erasureId,
                            source,
                            mark.table().id(),
                            mark.fields().toArray(String[]::new),
                            mark.ofSubject(),
                            mark.digest().asBytes())
                    .update();
        }
    }

    public List<Mark> of(Erasure erasure) {
        return jdbc.sql("select * from erasure_mark where source = ? and erasure_id = ?")
                .params(erasure.source(), erasure.id())
                .query(ErasureMarks::read)
                .list();
    }

    public List<Mark> marksFor(String source, List<Erasable> rows, boolean ofSubject) {
        return rows.stream().map(row -> Mark.of(row, ofSubject, hashIn(source))).toList();
    }

    /** Knows these marks alone, whether they are stored or not. */
    public Erased erased(String source, List<Mark> marks) {
        Rulebook rules = contracts.current();
        return new Erased(
                marks,
                hashIn(source),
                table -> rules.forRecordsOf(source, table).contract());
    }

    /** The same value has another digest in each source. */
    public Function<String, HashCode> hashIn(String source) {
        return text -> HashCode.fromBytes(hash.of((source + " " + text).getBytes(UTF_8)));
    }

    private static Mark read(ResultSet row, int number) throws SQLException {
        return new Mark(
                TableName.parse(row.getString("table_id")),
                Sql.texts(row, "fields"),
                row.getBoolean("of_subject"),
                HashCode.fromBytes(row.getBytes("digest")));
    }
}
