package io.lazaret.platform.kafka;

import io.lazaret.core.error.LazaretException;

/** A reader cannot prove that it has seen every record of its topic. */
public final class GapException extends LazaretException {
    GapException(Topic topic, String why) {
        super(
                Kind.CONFLICT,
                "TOPIC_GAP",
                "Reading of %s has stopped, because %s. Nothing was skipped. A full sync of a source closes the gap; for a stream, an operator must accept it."
                        .formatted(topic.name(), why));
    }
}
