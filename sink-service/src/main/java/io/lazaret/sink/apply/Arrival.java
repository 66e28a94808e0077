package io.lazaret.sink.apply;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Operation;
import io.lazaret.core.version.Version;
import io.lazaret.platform.kafka.ReplayMark;
import org.jspecify.annotations.Nullable;

/**
 * A message in its place on the topic.
 *
 * @param fresh newer than everything before it on its partition
 * @param replay set where it was sent again from the archive
 */
record Arrival(
        Message message,
        int partition,
        int schemaVersion,
        Version version,
        boolean fresh,
        @Nullable ReplayMark replay) {
    /** The hold that stands in for a change. */
    Arrival withheld() {
        return new Arrival(((Change) message).withheld(), partition, schemaVersion, version, fresh, replay);
    }

    /** Streamed changes ascend on their partition, so one that does not has come before, and was counted then. */
    static boolean isRedelivery(Change change, boolean fresh) {
        return !fresh && change.version().revision() == 0 && change.operation() != Operation.READ;
    }
}
