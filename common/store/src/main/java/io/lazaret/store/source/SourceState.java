package io.lazaret.store.source;

import org.jspecify.annotations.Nullable;

/** What the store knows of a source's slot. It has no position until the slot is made. */
public record SourceState(
        String source, String slot, Phase phase, @Nullable Position position) {

    public enum Phase {
        /** The slot is being made, or the tables have not been looked at since. */
        OPENING,
        STREAMING,
        /** Draining, before its slot and publication are dropped. */
        RETIRING,
        RETIRED
    }
}
