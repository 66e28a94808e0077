package io.lazaret.store.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.lazaret.core.event.Row;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.json.JsonMapper;

/** Names a key inside a target, in few enough bytes for an index. */
public final class KeyIds {
    private static final int LONGEST_PLAIN = 200;

    private static final List<String> EVENT_ID = List.of("event_id");

    private KeyIds() {}

    /** All versions of an event share its key. */
    public static Row keyOfEvent(String eventId) {
        return new Row(EVENT_ID, new String[] {eventId});
    }

    /** The key with these columns that an id spells out. A hash spells none. */
    public static Optional<Row> keyIn(String id, List<String> names) {
        return Optional.of(id)
                .filter(text -> text.startsWith("["))
                .map(text -> JsonMapper.shared().readValue(text, String[].class))
                .filter(values -> values.length == names.size())
                .map(values -> new Row(names, values));
    }

    /** The key's own text, which keeps neighbouring keys together, or the SHA-256 of a long one. */
    public static String of(Row key) {
        String text = key.text();
        return text.length() <= LONGEST_PLAIN
                ? text
                : Hashing.sha256().hashString(text, UTF_8).toString();
    }
}
