package io.lazaret.store.source;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The end of the last source transaction that Kafka has acknowledged, and the history that it belongs to.
 *
 * @param committedAt absent until the first transaction of an epoch
 * @param unseenXids transactions up to here that queries at the source could not see yet
 */
public record Position(
        int epoch, History history, long lsn, @Nullable Instant committedAt, List<Integer> unseenXids) {

    /** What tells one log, and one publication in it, from another. */
    public record History(long systemId, int timeline, long publicationOid) {}

    public Position at(long nextLsn, Instant nextCommittedAt, List<Integer> nextUnseenXids) {
        return new Position(epoch, history, nextLsn, nextCommittedAt, nextUnseenXids);
    }

    public Position in(History next) {
        return new Position(epoch, next, lsn, committedAt, unseenXids);
    }
}
