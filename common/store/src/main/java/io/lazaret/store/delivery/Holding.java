package io.lazaret.store.delivery;

import io.lazaret.core.version.Version;
import org.jspecify.annotations.Nullable;

/**
 * What one target has for one key just now.
 *
 * @param version of the row or of its deletion
 * @param held a later change to the key waits in quarantine, so the target is stale
 * @param cause why the target could not be asked
 */
public record Holding(
        String target,
        State state,
        @Nullable Version version,
        boolean held,
        @Nullable String cause) {
    public enum State {
        PRESENT,
        DELETED,
        /** The key never arrived, or was deleted long ago. */
        ABSENT,
        UNREACHABLE
    }
}
