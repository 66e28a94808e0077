package io.lazaret.standalone.cli;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import tools.jackson.databind.JsonNode;

/** Reads the API's answers for the terminal. */
public final class Answers {
    private Answers() {}

    static String text(JsonNode object, String name) {
        return object.path(name).asString();
    }

    /** To the second, which is all that a reader wants. */
    public static String time(JsonNode object, String name) {
        return Instant.parse(text(object, name)).truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
