package io.lazaret.core.patch;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a repair does to each of its records. The parts of a patch apply in the order in which they stand here.
 *
 * @param replacement a JSON object that takes the place of the whole payload
 * @param fields new values, by a field's name or JSON pointer; text is read as the field's type
 * @param patch an RFC 6902 array
 * @param computed CEL expressions over the record as it was held, by a field's name or JSON pointer
 */
public record Remedy(
        Action action,
        @Nullable String replacement,
        Map<String, JsonNode> fields,
        @Nullable JsonNode patch,
        Map<String, String> computed) {

    public Remedy {
        patch = patch == null || patch.isNull() ? null : patch;
    }

    public enum Action {
        PATCH,
        /** Sends the record as it is, because a rule, the parser or a target has been mended. */
        RETRY,
        DROP
    }

    /** The values stay out of a log line. */
    @Override
    public String toString() {
        return "Remedy " + action;
    }
}
