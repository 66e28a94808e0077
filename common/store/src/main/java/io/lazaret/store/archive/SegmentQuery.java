package io.lazaret.store.archive;

import io.lazaret.core.event.RawUri;
import io.lazaret.core.version.Version;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which segments are wanted.
 *
 * @param fromBarrier only those that may hold a record after this barrier
 * @param below only those that begin before this place, or are of an earlier topic
 * @param beyond only those of this topic that end after this place
 */
public record SegmentQuery(
        ArchiveScope scope,
        @Nullable Version fromBarrier,
        @Nullable Offsets below,
        @Nullable Offsets beyond) {
    public static SegmentQuery of(ArchiveScope scope) {
        return new SegmentQuery(scope, null, null, null);
    }

    /** The condition on {@code archive_segment s}. Its parameters are added to the list. */
    String where(List<Object> parameters) {
        var sql = new StringBuilder("source = ?");
        parameters.add(scope.source());
        if (fromBarrier != null) {
            sql.append(" and barrier >= ?");
            parameters.add(fromBarrier.toBytes());
        }
        if (below != null) {
            sql.append(
                    " and (topic_id <> ? or exists (select from unnest(from_offsets, to_offsets, ?::bigint[]) o (low, high, place) where low < least(high, place)))");
            Collections.addAll(parameters, below.topicId(), below.array());
        }
        if (beyond != null) {
            sql.append(
                    " and topic_id = ? and exists (select from unnest(to_offsets, ?::bigint[]) o (high, place) where high > place)");
            Collections.addAll(parameters, beyond.topicId(), beyond.array());
        }
        return sql + " and exists (select from archive_part p where segment_id = s.id" + onParts(parameters) + ")";
    }

    private String onParts(List<Object> parameters) {
        var sql = new StringBuilder();
        if (scope.table() != null) {
            sql.append(" and table_id = ?");
            parameters.add(scope.table().id());
        }
        if (scope.from() != null) {
            sql.append(" and p.last_time >= ?::timestamptz");
            parameters.add(Manifest.text(scope.from()));
        }
        if (scope.to() != null) {
            sql.append(" and p.first_time <= ?::timestamptz");
            parameters.add(Manifest.text(scope.to()));
        }
        if (scope.uri() instanceof RawUri.OfBatch batch) {
            sql.append(" and batch_uri = ?");
            parameters.add(batch.batchUri());
            if (batch.line() != null) {
                sql.append(" and ? between first_line and last_line");
                parameters.add(batch.line());
            }
        }
        return sql.toString();
    }
}
