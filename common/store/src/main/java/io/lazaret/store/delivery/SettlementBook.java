package io.lazaret.store.delivery;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The settlements that have been made. */
@Repository
public class SettlementBook {
    private final JdbcClient jdbc;

    SettlementBook(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Says whether the name was free. */
    public boolean add(Settlement settlement) {
        return jdbc.sql("insert into settlement values (?, ?, ?, ?, ?, ?, ?, ?) on conflict do nothing")
                        .params(
                                settlement.stream(),
                                settlement.name(),
                                settlement.target(),
                                settlement.author(),
                                settlement.settledAt().atOffset(ZoneOffset.UTC),
                                settlement.eventCount(),
                                settlement.held().stream()
                                        .map(Settlement.Held::reasonCodes)
                                        .toArray(String[]::new),
                                settlement.held().stream()
                                        .mapToLong(Settlement.Held::count)
                                        .toArray())
                        .update()
                > 0;
    }

    public Optional<Settlement> find(String stream, String name) {
        return jdbc.sql("select * from settlement where stream = ? and name = ?")
                .params(stream, name)
                .query(SettlementBook::read)
                .optional();
    }

    /** Newest first. */
    public List<Settlement> of(String stream) {
        return jdbc.sql("select * from settlement where stream = ? order by settled_at desc")
                .param(stream)
                .query(SettlementBook::read)
                .list();
    }

    private static Settlement read(ResultSet row, int unused) throws SQLException {
        var causes = (String[]) row.getArray("held_causes").getArray();
        var counts = (Long[]) row.getArray("held_counts").getArray();
        return Settlement.of(
                row.getString("stream"),
                row.getString("name"),
                row.getString("target"),
                row.getString("author"),
                row.getTimestamp("settled_at").toInstant(),
                row.getLong("event_count"),
                IntStream.range(0, causes.length)
                        .mapToObj(i -> new Settlement.Held(causes[i], counts[i]))
                        .toList());
    }
}
