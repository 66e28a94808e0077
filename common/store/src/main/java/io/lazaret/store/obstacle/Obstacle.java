package io.lazaret.store.obstacle;

import java.time.Instant;
import java.util.Set;

/**
 * One reason why a source or stream is not flowing.
 *
 * @param component who says so, such as {@code capture}, {@code sink.warehouse} or {@code operator}
 */
public record Obstacle(String source, String component, Kind kind, String cause, Instant since) {
    /** A target that has been taken out of the configuration blocks nothing. */
    public boolean appliesTo(Set<String> targets) {
        String target = component.replaceFirst("^sink\\.", "");
        return target.equals(component) || targets.contains(target);
    }

    public enum Kind {
        /** Something is out of reach and is being tried again. It ends by itself. */
        OUTAGE,
        /** A person or a gate wants records to wait in the raw topic, until a person releases them. */
        PAUSE,
        /** An atomic source's changes are staged in a target until a held record is settled. */
        WAIT,
        /** Continuity cannot be proved. Only a full sync ends it. */
        HALT,
        /** A halt for which that sync has been asked: its component may now start afresh. */
        BRIDGED
    }
}
