package io.lazaret.control.overview;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A component that keeps records from flowing.
 *
 * @param source absent where it concerns every source and stream
 * @param component such as {@code kafka}, {@code capture}, {@code validation}, {@code sink.warehouse} or {@code gate.7}
 */
public record Blocker(@Nullable String source, String component, Kind kind, String cause, Instant since) {
    /** The replay service and the archive stand beside the way to the targets. */
    boolean holdsUpTargets() {
        return !component.equals("replay") && !component.equals("archive");
    }

    public enum Kind {
        /** Something is out of reach, and is being tried again. */
        OUTAGE,
        /** No process runs the service. */
        ABSENT,
        PAUSE,
        HALT,
        /** It reports no fault, and is the first stage that has fallen behind. */
        BEHIND
    }
}
