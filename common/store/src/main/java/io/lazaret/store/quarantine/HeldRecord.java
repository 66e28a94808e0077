package io.lazaret.store.quarantine;

import io.lazaret.core.version.Version;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A record held back from the targets. Its payload never changes; repairs sit beside it.
 *
 * @param eventId for an event, its batch and line: its own id is a value of the payload
 * @param version the newest at which the source has given this content
 * @param revision of the last repair that was sent, or else the version's own
 * @param receiptKey under what targets report it
 * @param repairId the repair that it waits for; once it is closed, the approved repair that it had
 * @param remark why it last came back, or what took its place
 */
public record HeldRecord(
        long id,
        Group group,
        Status status,
        String eventId,
        Version version,
        int revision,
        Hash keyHash,
        Hash payloadHash,
        Hash receiptKey,
        int payloadBytes,
        int attempts,
        @Nullable Long repairId,
        @Nullable String remark,
        Instant firstSeenAt,
        Instant changedAt) {

    public Cause cause() {
        return group.cause();
    }

    /** A row of a table, and not an event. */
    public boolean isRow() {
        return keyHash.equals(receiptKey);
    }

    /** What a target holds once it has taken the last repair. */
    public Version sentVersion() {
        return version.withRevision(revision);
    }
}
