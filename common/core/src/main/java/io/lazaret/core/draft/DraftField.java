package io.lazaret.core.draft;

import static java.util.stream.Collectors.joining;

import io.lazaret.core.contract.FieldType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A field of a contract that is being drafted. */
final class DraftField {
    private final String name;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<DraftField> members = new ArrayList<>();
    private final List<String> remarks = new ArrayList<>();
    private @Nullable DraftField items;

    DraftField(String name) {
        this.name = name;
    }

    String name() {
        return name;
    }

    DraftField set(String key, String value) {
        settings.put(key, Draft.scalar(value));
        return this;
    }

    void allow(List<String> values) {
        settings.put("allowed", values.stream().map(Draft::scalar).collect(joining(", ", "[", "]")));
    }

    boolean has(String key) {
        return settings.containsKey(key);
    }

    boolean isOfType(FieldType type) {
        return type.keyword().equals(settings.get("type"));
    }

    void unset(String key) {
        settings.remove(key);
    }

    void remark(String remark) {
        remarks.add(remark);
    }

    /** The member of this name, which is added if it is new. */
    DraftField member(String member) {
        return members.stream()
                .filter(known -> known.name.equals(member))
                .findFirst()
                .orElseGet(() -> {
                    var added = new DraftField(member);
                    members.add(added);
                    return added;
                });
    }

    DraftField items() {
        if (items == null) {
            items = new DraftField("items");
        }
        return items;
    }

    void writeMembers(StringBuilder out, String indent) {
        if (!members.isEmpty()) {
            out.append(indent).append("fields:\n");
            members.forEach(member -> member.write(out, indent + "  "));
        }
    }

    void write(StringBuilder out, String indent) {
        Stream<String> entries = settings.entrySet().stream().map(entry -> entry.getKey() + ": " + entry.getValue());
        String remark = remarks.isEmpty() ? "" : "  " + Draft.comment(String.join("; ", remarks));
        out.append(indent).append(Draft.scalar(name)).append(':');
        if (members.isEmpty() && items == null) {
            out.append(entries.collect(joining(", ", " {", "}"))).append(remark).append('\n');
            return;
        }
        String inner = indent + "  ";
        out.append(remark).append('\n');
        entries.forEach(entry -> out.append(inner).append(entry).append('\n'));
        writeMembers(out, inner);
        if (items != null) {
            items.write(out, inner);
        }
    }
}
