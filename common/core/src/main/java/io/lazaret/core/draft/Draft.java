package io.lazaret.core.draft;

import io.lazaret.core.value.JsonValues;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** A contract that was made by a program, as YAML for a person to read and change. */
public final class Draft {
    private static final Pattern PLAIN = Pattern.compile("(?!(?i)null$)[A-Za-z_][A-Za-z0-9_./-]*|-?[0-9][0-9.-]*");

    private final String name;
    private final boolean isStream;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final DraftField root = new DraftField("");
    private final List<String> rules = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    Draft(String name, boolean isStream) {
        this.name = name;
        this.isStream = isStream;
        set(isStream ? "stream" : "table", name);
    }

    /** A name that a stream can have, made from one that it may not. */
    public static String streamName(String words) {
        String name =
                words.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_").replaceAll("^_|_$", "");
        return name.isEmpty() ? "events" : name.substring(0, Math.min(name.length(), 63));
    }

    public String name() {
        return name;
    }

    /** What the reader must know. They head the YAML as comments too. */
    public List<String> notes() {
        return List.copyOf(notes);
    }

    public String yaml() {
        var out = new StringBuilder();
        notes.forEach(note -> out.append(comment(note)).append('\n'));
        settings.forEach(
                (key, value) -> out.append(key).append(": ").append(value).append('\n'));
        root.writeMembers(out, "");
        if (!rules.isEmpty()) {
            out.append("rules:\n");
            rules.forEach(out::append);
        }
        return out.toString();
    }

    boolean isStream() {
        return isStream;
    }

    void set(String key, String value) {
        settings.put(key, scalar(value));
    }

    void note(String note) {
        notes.add(note);
    }

    DraftField field(String field) {
        return root.member(field);
    }

    void rule(String code, String when, String must) {
        rules.add("  - code: %s\n    when: %s\n    must: %s\n".formatted(code, scalar(when), scalar(must)));
    }

    /** A JSON string is a YAML string too. */
    static String scalar(String text) {
        return PLAIN.matcher(text).matches() ? text : JsonValues.write(text);
    }

    static String comment(String text) {
        return "# " + text.replaceAll("\\R|\\p{Cc}", " ");
    }
}
