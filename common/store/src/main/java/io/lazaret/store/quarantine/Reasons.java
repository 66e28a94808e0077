package io.lazaret.store.quarantine;

import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** The stored form of a record's reasons: a JSON array of objects. */
final class Reasons {
    private static final JsonMapper JSON = new JsonMapper();

    private Reasons() {}

    static String write(List<Reason> reasons) {
        return JSON.writeValueAsString(reasons);
    }

    static List<Reason> read(String stored) {
        return List.of(JSON.readValue(stored, Reason[].class));
    }
}
