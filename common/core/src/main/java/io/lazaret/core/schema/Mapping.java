package io.lazaret.core.schema;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Row;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** How a table's columns are stored in one target. All three parts go by the source's names, and never name the key. */
public record Mapping(Map<String, String> rename, List<String> omit, Map<String, String> retype) {
    public static final Mapping NONE = new Mapping(Map.of(), List.of(), Map.of());

    private static final int LONGEST_NAME = 63;

    public Mapping {
        rename = rename == null ? Map.of() : rename;
        omit = omit == null ? List.of() : omit;
        retype = retype == null ? Map.of() : retype;
    }

    public static Mapping parse(String json) {
        return JsonMapper.shared().readValue(json, Mapping.class);
    }

    public String json() {
        return JsonMapper.shared().writeValueAsString(this);
    }

    public String nameOf(String column) {
        return rename.getOrDefault(column, column);
    }

    /** The columns in which the target has the source's text, under whatever name. */
    public TableSchema comparablePart(TableSchema shape) {
        return new TableSchema(
                shape.table(),
                shape.version(),
                kept(shape).filter(column -> !retype.containsKey(column.name())).toList(),
                shape.key());
    }

    /** The shape as the target has it. */
    public TableSchema of(TableSchema shape) {
        if (equals(NONE)) {
            return shape;
        }
        return new TableSchema(
                shape.table(),
                shape.version(),
                kept(shape)
                        .map(column -> new Column(
                                nameOf(column.name()),
                                column.sourceType(),
                                retype.getOrDefault(column.name(), column.type()),
                                column.nullable()))
                        .toList(),
                shape.key());
    }

    /** Turns rows of the source's shape into rows of the target's. */
    public UnaryOperator<Row> rowsOf(TableSchema shape) {
        List<String> names = of(shape).columnNames();
        int[] places = kept(shape).mapToInt(shape.columns()::indexOf).toArray();
        return row -> new Row(names, Arrays.stream(places).mapToObj(row::value).toArray(String[]::new));
    }

    private Stream<Column> kept(TableSchema shape) {
        return shape.columns().stream().filter(column -> !omit.contains(column.name()));
    }

    /** A name that two columns of this shape would share. */
    public Optional<String> clashIn(TableSchema shape) {
        if (rename.isEmpty()) {
            return Optional.empty();
        }
        var seen = new HashSet<String>();
        return kept(shape)
                .map(column -> nameOf(column.name()))
                .filter(name -> !seen.add(name))
                .findFirst();
    }

    /** Refuses one that does not fit the shape, or touches a column by which rows are found. */
    public void check(TableSchema shape, Collection<String> fixed) {
        Stream.of(rename.keySet(), omit, retype.keySet())
                .flatMap(Collection::stream)
                .forEach(column -> {
                    if (shape.column(column).isEmpty()) {
                        throw refusal("%s has no column %s".formatted(shape.table(), column));
                    }
                    if (fixed.contains(column)) {
                        throw refusal(
                                "Rows are found by %s, so it cannot be renamed, omitted or retyped".formatted(column));
                    }
                    if (omit.contains(column) && (rename.containsKey(column) || retype.containsKey(column))) {
                        throw refusal("%s is omitted, so it takes no name or type".formatted(column));
                    }
                });
        rename.forEach((column, name) -> {
            if (name == null
                    || name.isEmpty()
                    || name.startsWith("_lz_")
                    || name.indexOf(0) >= 0
                    || name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME) {
                throw refusal("The new name of %s must have 1 to %d bytes, and not begin with _lz_"
                        .formatted(column, LONGEST_NAME));
            }
        });
        clashIn(shape).ifPresent(name -> {
            throw refusal("Two columns would be called " + name);
        });
    }

    public static LazaretException refusal(String why) {
        return LazaretException.invalid("BAD_MAPPING", why + ". No shadow was started.");
    }

    /** What it says of the columns that outlast a migration, by their new names. */
    public Mapping after(Migration migration) {
        Function<String, Stream<String>> follow = column -> Stream.of(migration.newNameOf(column))
                .filter(name -> migration.after().column(name).isPresent()
                        && !migration.after().key().contains(name));
        var names = new TreeMap<String, String>();
        var types = new TreeMap<String, String>();
        rename.forEach((column, name) -> follow.apply(column).forEach(now -> names.put(now, name)));
        retype.forEach((column, type) -> follow.apply(column).forEach(now -> types.put(now, type)));
        return new Mapping(names, omit.stream().flatMap(follow).toList(), types);
    }

    /** The migration in the target's names and types. */
    public Migration of(Migration migration) {
        Mapping next = after(migration);
        var renamed = new TreeMap<String, String>();
        var retyped = new ArrayList<String>();
        kept(migration.before()).map(Column::name).forEach(column -> {
            String now = migration.newNameOf(column);
            if (migration.after().column(now).isPresent() && !nameOf(column).equals(next.nameOf(now))) {
                renamed.put(nameOf(column), next.nameOf(now));
            }
            boolean changesType = retype.containsKey(column)
                    ? migration.after().key().contains(now)
                    : migration.retyped().contains(now);
            if (changesType) {
                retyped.add(next.nameOf(now));
            }
        });
        return new Migration(
                migration.action(),
                migration.since(),
                of(migration.before()),
                next.of(migration.after()),
                renamed,
                namesOf(migration.nulled()),
                namesOf(migration.dropped()),
                retyped);
    }

    private List<String> namesOf(List<String> columns) {
        return columns.stream()
                .filter(column -> !omit.contains(column))
                .map(this::nameOf)
                .toList();
    }
}
