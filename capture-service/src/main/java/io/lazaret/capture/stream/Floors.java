package io.lazaret.capture.stream;

import io.lazaret.core.version.Version;
import io.lazaret.platform.pg.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Puts markers into a source's log, and tells whoever asked the version at which the stream met each. */
public final class Floors {

    /** Every change before it is older than its version, and every later one newer. */
    public record Floor(Version version, Instant at) {}

    private final String prefix;
    private final Map<String, CompletableFuture<Floor>> awaited = new ConcurrentHashMap<>();

    public Floors(String prefix) {
        this.prefix = prefix;
    }

    /** Its content is random, so neither an earlier session's marker nor anyone else's message can pass for it. */
    public CompletableFuture<Floor> mark(Connection connection) throws SQLException {
        String content = UUID.randomUUID().toString();
        var floor = new CompletableFuture<Floor>();
        awaited.put(content, floor);
        emit(connection, content);
        return floor;
    }

    /** Gives even an idle source a commit, which moves its slot on and carries a barrier. */
    public void beat(Connection connection) throws SQLException {
        emit(connection, "");
    }

    private void emit(Connection connection, String content) throws SQLException {
        Sql.execute(connection, "select pg_logical_emit_message(true, ?, ?)", prefix, content);
    }

    void reached(String content, Floor floor) {
        CompletableFuture<Floor> waiting = awaited.remove(content);
        if (waiting != null) {
            waiting.complete(floor);
        }
    }
}
