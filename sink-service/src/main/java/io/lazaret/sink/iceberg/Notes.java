package io.lazaret.sink.iceberg;

import io.lazaret.core.version.Version;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** What Lazaret keeps in a table's properties, and how it spells it. */
final class Notes {
    /** The names of the key's columns. */
    static final String KEY = "lazaret.key";

    static final String KEYED_SINCE = "lazaret.keyed-since";

    private Notes() {}

    static String text(Version version) {
        return HexFormat.of().formatHex(version.toBytes());
    }

    static Version version(@Nullable String text) {
        return text == null ? Version.ORIGIN : Version.fromBytes(HexFormat.of().parseHex(text));
    }

    static String text(List<String> names) {
        return JsonMapper.shared().writeValueAsString(names);
    }

    static List<String> names(@Nullable String text) {
        return text == null ? List.of() : List.of(JsonMapper.shared().readValue(text, String[].class));
    }
}
