package io.lazaret.store.access;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of a token: never its text.
 *
 * @param configured it stands in the configuration file
 * @param lastUsedAt to the minute
 */
public record ApiToken(
        long id,
        @JsonIgnore String digest,
        String user,
        String name,
        boolean configured,
        Instant createdAt,
        @Nullable Instant expiresAt,
        @Nullable Instant lastUsedAt) {

    public boolean hasExpired(Instant now) {
        return expiresAt != null && !now.isBefore(expiresAt);
    }
}
