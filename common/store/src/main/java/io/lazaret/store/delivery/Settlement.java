package io.lazaret.store.delivery;

import java.time.Instant;
import java.util.List;

/**
 * A stream's events as one target had them at one moment. It never changes.
 *
 * @param heldCount records that were still in quarantine, and so are not in it
 * @param held the same, by their reason codes
 */
public record Settlement(
        String stream,
        String name,
        String target,
        String author,
        Instant settledAt,
        long eventCount,
        long heldCount,
        List<Held> held) {
    public record Held(String reasonCodes, long count) {}

    public static Settlement of(
            String stream,
            String name,
            String target,
            String author,
            Instant settledAt,
            long eventCount,
            List<Held> held) {
        return new Settlement(
                stream,
                name,
                target,
                author,
                settledAt,
                eventCount,
                held.stream().mapToLong(Held::count).sum(),
                held);
    }
}
