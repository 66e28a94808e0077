package io.lazaret.standalone.cli;

import tools.jackson.databind.JsonNode;

/** Reads the API's answers for the terminal. */
final class Answers {
    private Answers() {}

    static String text(JsonNode object, String name) {
        return object.path(name).asString();
    }
}
