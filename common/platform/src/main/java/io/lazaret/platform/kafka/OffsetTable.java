package io.lazaret.platform.kafka;

import io.lazaret.core.error.LazaretException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * One reader's offsets, in a table beside its effects: {@code (reader text, partition int, topic_id text, next_offset
 * bigint, primary key (reader, partition))}. They move by compare-and-set, because a consumer group does not fence a
 * database write.
 */
public record OffsetTable(String table, String reader) {
    /** Empty for a reader that has never run. */
    Map<Integer, Long> load(Connection connection, Topic topic) throws SQLException {
        var offsets = new HashMap<Integer, Long>();
        try (var select = connection.prepareStatement(
                "select partition, topic_id, next_offset from " + table + " where reader = ?")) {
            select.setString(1, reader);
            try (ResultSet rows = select.executeQuery()) {
                while (rows.next()) {
                    if (!rows.getString(2).equals(topic.id())) {
                        throw new GapException(topic, "the topic was deleted and made again");
                    }
                    offsets.put(rows.getInt(1), rows.getLong(3));
                }
            }
        }
        if (!offsets.isEmpty() && offsets.size() != topic.partitions()) {
            throw new GapException(
                    topic, "it has %d partitions and had %d".formatted(topic.partitions(), offsets.size()));
        }
        return offsets;
    }

    /** Stores the offsets that are missing, and returns them all. */
    Map<Integer, Long> begin(Connection connection, Topic topic, Map<Integer, Long> offsets) throws SQLException {
        try (var insert = connection.prepareStatement("insert into " + table
                + " (reader, partition, topic_id, next_offset) values (?, ?, ?, ?) on conflict do nothing")) {
            for (var offset : new TreeMap<>(offsets).entrySet()) {
                insert.setString(1, reader);
                insert.setInt(2, offset.getKey());
                insert.setString(3, topic.id());
                insert.setLong(4, offset.getValue());
                insert.executeUpdate();
            }
        }
        return load(connection, topic);
    }

    void forget(Connection connection) throws SQLException {
        try (var delete = connection.prepareStatement("delete from " + table + " where reader = ?")) {
            delete.setString(1, reader);
            delete.executeUpdate();
        }
    }

    /** Call it first in the batch's transaction: its row locks then keep out a second reader of the same records. */
    public void advance(Connection connection, TopicBatch batch) throws SQLException {
        try (var update = connection.prepareStatement("update " + table
                + " set next_offset = ? where reader = ? and partition = ? and topic_id = ? and next_offset = ?")) {
            for (TopicBatch.Advance advance : batch.advances()) {
                update.setLong(1, advance.to());
                update.setString(2, reader);
                update.setInt(3, advance.partition());
                update.setString(4, batch.topic().id());
                update.setLong(5, advance.from());
                update.addBatch();
            }
            if (Arrays.stream(update.executeBatch()).anyMatch(count -> count != 1)) {
                throw LazaretException.conflict(
                        "OFFSET_MOVED",
                        "Another replica has read on in %s. This batch was rolled back, and reading resumes at the stored offsets."
                                .formatted(batch.topic().name()));
            }
        }
    }
}
