package io.lazaret.capture.stream;

import io.lazaret.capture.context.Discontinuity;
import io.lazaret.store.source.Position;
import java.time.Instant;

/**
 * Proves that a log goes on from the stored position. A slot can be behind that position, after a crash or a failover.
 * The transactions that it then sends again must end in the very one that was stored.
 */
final class Resumption {
    private final Position stored;
    private volatile boolean proved;

    Resumption(Position stored, long slotLsn) {
        this.stored = stored;
        this.proved = slotLsn == stored.lsn() || stored.committedAt() == null;
    }

    boolean isProved() {
        return proved;
    }

    /** Whether Kafka has this transaction already. */
    boolean isRepeat(long commitLsn) {
        if (commitLsn >= stored.lsn() && !proved) {
            throw new Discontinuity(
                    "the source's log lacks the last transaction that was published, as after a restore or a failover to a standby that was behind");
        }
        return commitLsn < stored.lsn();
    }

    void repeated(long endLsn, Instant committedAt) {
        if (endLsn == stored.lsn() && committedAt.equals(stored.committedAt())) {
            proved = true;
        }
    }
}
