package io.lazaret.core.schema;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How one shape of a table differs from the one before it, going by the names of their columns. */
public record ShapeDifference(TableSchema before, TableSchema after) {

    public List<Column> removed() {
        return missingFrom(after, before.columns());
    }

    public List<Column> added() {
        return missingFrom(before, after.columns());
    }

    private static List<Column> missingFrom(TableSchema shape, List<Column> columns) {
        return columns.stream()
                .filter(column -> shape.column(column.name()).isEmpty())
                .toList();
    }

    /** The columns whose new type is narrower or of another kind, by their new names. */
    public List<String> retyped(Map<String, String> renames) {
        return before.columns().stream()
                .flatMap(old -> after
                        .column(renames.getOrDefault(old.name(), old.name()))
                        .filter(now -> !Widening.holds(now.type(), old.type()))
                        .stream())
                .map(Column::name)
                .toList();
    }

    /** Whether rows are still known by the same values. */
    public boolean keepsKey(Map<String, String> renames) {
        List<String> key = before.key().stream()
                .map(name -> renames.getOrDefault(name, name))
                .toList();
        return key.equals(after.key()) && retyped(renames).stream().noneMatch(key::contains);
    }

    /** Whether the new shape could break a reader of the old one. */
    public boolean needsDecision() {
        return !removed().isEmpty() || !retyped(Map.of()).isEmpty() || !keepsKey(Map.of());
    }

    /** PostgreSQL adds columns only at the end, so a new name ahead of an old one is a renamed column. */
    Map<String, String> certainRenames() {
        var renames = new LinkedHashMap<String, String>();
        List<Gap> gaps = gaps();
        for (Gap gap : gaps.subList(0, gaps.size() - 1)) {
            if (gap.removed().size() == gap.added().size()) {
                for (int i = 0; i < gap.added().size(); i++) {
                    renames.put(gap.removed().get(i).name(), gap.added().get(i).name());
                }
            }
        }
        return renames;
    }

    /** Besides the certain ones, new columns that stand where one of their type stood. */
    Map<String, String> likelyRenames() {
        Map<String, String> renames = certainRenames();
        for (Gap gap : gaps()) {
            for (Column old : gap.removed()) {
                gap.added().stream()
                        .filter(now -> now.type().equals(old.type()) && !renames.containsValue(now.name()))
                        .findFirst()
                        .ifPresent(now -> renames.putIfAbsent(old.name(), now.name()));
            }
        }
        return renames;
    }

    private record Gap(List<Column> removed, List<Column> added) {}

    /** What has changed before each column that both shapes have, and after the last. */
    private List<Gap> gaps() {
        int kept = before.columns().size() - removed().size();
        List<Gap> gaps = Stream.generate(() -> new Gap(new ArrayList<>(), new ArrayList<>()))
                .limit(kept + 1L)
                .toList();
        deal(before, after, gaps.stream().map(Gap::removed).toList());
        deal(after, before, gaps.stream().map(Gap::added).toList());
        return gaps;
    }

    private static void deal(TableSchema shape, TableSchema other, List<List<Column>> gaps) {
        int gap = 0;
        for (Column column : shape.columns()) {
            if (other.column(column.name()).isPresent()) {
                gap++;
            } else {
                gaps.get(gap).add(column);
            }
        }
    }

    /** Such as "column note is gone". It leaves out what needs no decision, except for new columns beside lost ones. */
    List<String> inWords() {
        var words = new ArrayList<String>();
        Map<String, String> renames = certainRenames();
        renames.forEach((old, now) -> words.add("column %s is now called %s".formatted(old, now)));
        removed().stream()
                .filter(column -> !renames.containsKey(column.name()))
                .forEach(column -> words.add("column %s is gone".formatted(column.name())));
        added().stream()
                .filter(column -> !renames.containsValue(column.name()))
                .forEach(column -> words.add("column %s is new".formatted(column.name())));
        retyped(renames)
                .forEach(name -> words.add("column %s is now %s"
                        .formatted(name, after.column(name).orElseThrow().type())));
        if (!keepsKey(renames) && !before.key().equals(after.key())) {
            words.add("the key is now (%s)".formatted(String.join(", ", after.key())));
        }
        return words;
    }
}
