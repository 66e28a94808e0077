package io.lazaret.core.intake;

import tools.jackson.databind.node.ObjectNode;

/** What {@link EventParser} made of a record's bytes. */
public sealed interface Parsed {
    /** The record's fields. From CSV each is text, or null for an empty cell. */
    record Document(ObjectNode fields) implements Parsed {}

    /** Why there is no document, in words that quote none of the bytes. */
    record Malformed(String code, String why) implements Parsed {}
}
