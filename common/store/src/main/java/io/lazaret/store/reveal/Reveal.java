package io.lazaret.store.reveal;

import io.lazaret.core.error.LazaretException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One person's request to see named records unmasked. Someone else grants or refuses it while it is pending. A pending
 * or granted one can be ended, and otherwise expires.
 *
 * @param minutes how long a grant lasts
 * @param endsAt when the request lapses; once it is granted, when the grant does
 */
public record Reveal(
        long id,
        Status status,
        String requester,
        String reason,
        List<Long> recordIds,
        List<String> sources,
        int minutes,
        Instant requestedAt,
        Instant endsAt,
        @Nullable String decidedBy,
        @Nullable String endedBy) {

    public enum Status {
        PENDING,
        GRANTED,
        REFUSED,
        ENDED,
        EXPIRED
    }

    public String subject() {
        return "reveal:" + id;
    }

    public boolean shows(long recordId, String viewer) {
        return status == Status.GRANTED && requester.equals(viewer) && recordIds.contains(recordId);
    }

    public void requireDecidableBy(String decider) {
        if (decider.equals(requester)) {
            throw new LazaretException(
                    LazaretException.Kind.FORBIDDEN,
                    "OWN_REVEAL",
                    "You asked for reveal %d, so someone else must decide on it. Nothing was changed.".formatted(id));
        }
        require(status == Status.PENDING);
    }

    public void requireOpen() {
        require(status == Status.PENDING || status == Status.GRANTED);
    }

    private void require(boolean holds) {
        if (!holds) {
            throw LazaretException.conflict(
                    "REVEAL_DECIDED", "Reveal %d is %s already. Nothing was changed.".formatted(id, status));
        }
    }

    /** The reason stays out of a log line. */
    @Override
    public String toString() {
        return "Reveal " + id;
    }
}
