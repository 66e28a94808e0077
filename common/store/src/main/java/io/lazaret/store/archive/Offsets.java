package io.lazaret.store.archive;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A place in a topic: the next offset of each partition, from partition 0. */
public record Offsets(String topicId, List<Long> next) {
    /** Reads rows of a topic id and an offset, ordered by partition. */
    static Optional<Offsets> read(ResultSet rows) throws SQLException {
        String topicId = null;
        var next = new ArrayList<Long>();
        while (rows.next()) {
            topicId = rows.getString(1);
            next.add(rows.getLong(2));
        }
        return topicId == null ? Optional.empty() : Optional.of(new Offsets(topicId, next));
    }

    static List<Long> list(ResultSet row, String column) throws SQLException {
        return List.of((Long[]) row.getArray(column).getArray());
    }

    /** Zero for a partition that is not listed. */
    public long of(int partition) {
        return partition < next.size() ? next.get(partition) : 0;
    }

    boolean hasReached(Offsets other) {
        return topicId.equals(other.topicId)
                && IntStream.range(0, other.next.size()).allMatch(partition -> of(partition) >= other.of(partition));
    }

    Long[] array() {
        return next.toArray(Long[]::new);
    }
}
