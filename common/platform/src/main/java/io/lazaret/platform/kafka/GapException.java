package io.lazaret.platform.kafka;

import io.lazaret.core.error.LazaretException;

/** A reader cannot prove that it has seen every record of its topic. */
public final class GapException extends LazaretException {
    GapException(Topic topic, String why) {
        super(
                Kind.CONFLICT,
                "TOPIC_GAP",
                "Reading of %s has stopped, because %s. Nothing was skipped. A full sync of the source closes the gap."
                        .formatted(topic.name(), why));
    }
}
