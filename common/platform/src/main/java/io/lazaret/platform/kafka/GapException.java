package io.lazaret.platform.kafka;

import io.lazaret.core.error.LazaretException;

/** A reader cannot prove that it has seen every record of its topic. */
public final class GapException extends LazaretException {
    GapException(Topic topic, String why) {
        super(
                LazaretException.Kind.CONFLICT,
                "TOPIC_GAP",
                "Reading of %s has stopped, because %s. Nothing was skipped. A replay of the gap from the archive closes it, or a full sync of a source; failing those, an operator must accept a stream's gap."
                        .formatted(topic.name(), why));
    }
}
