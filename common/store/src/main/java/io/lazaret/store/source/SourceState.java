package io.lazaret.store.source;

import org.jspecify.annotations.Nullable;

/** What the store knows of a source's slot. It has no position until the slot is made. */
public record SourceState(
        String source, String slot, Phase phase, @Nullable Position position) {

    public enum Phase {
        /** Capture is connecting, and has not looked at the tables yet. */
        OPENING,
        STREAMING,
        /** Draining, before its slot and publication are dropped. */
        RETIRING,
        RETIRED
    }
}
