package io.lazaret.sink.iceberg.types;

import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.Migration;
import io.lazaret.core.value.BadValue;
import io.lazaret.sink.iceberg.table.Cells;
import io.lazaret.sink.iceberg.table.KeyedTable;
import io.lazaret.sink.iceberg.table.Schemas;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a table's columns able to take the source's. Iceberg adds and widens a column in place. For any other type the
 * column gets a new id, and every row is written again in the same snapshot.
 *
 * @param keptAsText by a column's name
 */
public record Columns(Predicate<String> keptAsText) {
    public static final String TIME = "timestamp with time zone";

    public static Column column(String name, String type) {
        return new Column(name, type, type, true);
    }

    /** The columns that a table has, as if a source had declared them. */
    public static List<Column> of(Schema schema) {
        return schema.columns().stream()
                .map(field -> column(field.name(), LakeTypes.nameOf(field.type())))
                .toList();
    }

    /** For a new table. */
    public Schema schemaOf(List<Column> columns) {
        var ids = new AtomicInteger();
        return new Schema(columns.stream()
                .map(column -> NestedField.optional(
                        ids.incrementAndGet(), column.name(), LakeTypes.withIds(typeOf(column), ids::incrementAndGet)))
                .toList());
    }

    private Type typeOf(Column column) {
        return !column.name().startsWith("_lz_") && keptAsText.test(column.name())
                ? LakeTypes.TEXT
                : LakeTypes.of(column.type());
    }

    /** No value changes, so rows of an old shape and a new one may arrive in any order. */
    public void fit(KeyedTable table, List<Column> columns) {
        var change = new Change(table);
        for (Column column : columns) {
            NestedField has = table.schema().asStruct().field(column.name());
            if (has == null) {
                change.fields.add(change.newField(column.name(), typeOf(column)));
                continue;
            }
            Type needs = LakeTypes.covering(has.type(), typeOf(column));
            if (needs.equals(LakeTypes.TEXT) && !has.type().equals(needs)) {
                change.retype(has, needs, column, column);
            } else {
                change.fields.set(
                        change.fields.indexOf(has),
                        NestedField.from(has).ofType(needs).build());
            }
        }
        change.apply();
    }

    /** Gives a column that went to text its own type, unless one of its values would then read otherwise. */
    public void restore(KeyedTable table, List<Column> columns) {
        var change = new Change(table);
        for (Column column : columns) {
            NestedField has = table.schema().asStruct().field(column.name());
            Type wanted = typeOf(column);
            if (has != null
                    && has.type().equals(LakeTypes.TEXT)
                    && !wanted.equals(LakeTypes.TEXT)
                    && allFit(table, column)) {
                change.retype(has, wanted, column, column);
            }
        }
        change.apply();
    }

    /** A column that is to be NULL gets a new id, so only a change of type writes any file. */
    public void migrate(KeyedTable table, Migration migration) {
        var names = new Change(table);
        migration.dropped().forEach(names::drop);
        // What an earlier change kept as NULL gives way.
        migration.renamed().forEach((old, now) -> {
            if (names.field(old).isPresent() && !migration.renamed().containsKey(now)) {
                names.drop(now);
            }
        });
        names.rename(migration::newNameOf);
        migration.nulled().forEach(names::blank);
        names.apply();

        var types = new Change(table);
        for (Column before : migration.before().columns()) {
            String name = migration.newNameOf(before.name());
            if (migration.retyped().contains(name)) {
                Column after = migration.after().column(name).orElseThrow();
                types.field(name).ifPresent(has -> types.retype(has, typeOf(after), before, after));
            }
        }
        types.apply();
    }

    /** Past rows keep their values, in whatever type holds them, unless their column is dropped. */
    public void migratePast(KeyedTable side, Migration migration) {
        var names = new Change(side);
        if (migration.action() == Migration.Action.ALTER) {
            migration.dropped().forEach(names::drop);
        }
        Set<String> taken = names.fields.stream().map(NestedField::name).collect(Collectors.toSet());
        names.rename(old -> taken.contains(migration.newNameOf(old)) ? old : migration.newNameOf(old));
        names.apply();
    }

    private boolean allFit(KeyedTable table, Column column) {
        Codec codec = Codec.of(typeOf(column), column.type());
        var fit = new AtomicBoolean(true);
        table.scan(List.of(column.name()), Expressions.alwaysTrue(), (row, entry) -> {
            String text = row.get(0, String.class);
            if (text != null && !text.equals(codec.print(parseOrNull(codec, text)))) {
                fit.set(false);
            }
        });
        return fit.get();
    }

    private static @Nullable Object parseOrNull(Codec codec, @Nullable String text) {
        try {
            return text == null ? null : codec.parse(text);
        } catch (BadValue e) {
            return null;
        }
    }

    /** A table's next schema. New columns go at its end, so the others keep their places. */
    private static final class Change {
        private final KeyedTable table;
        private final List<NestedField> fields;
        private final Map<Integer, UnaryOperator<@Nullable Object>> conversions = new HashMap<>();

        Change(KeyedTable table) {
            this.table = table;
            fields = new ArrayList<>(table.schema().columns());
        }

        NestedField newField(String name, Type type) {
            return NestedField.optional(table.newColumnId(), name, LakeTypes.withIds(type, table::newColumnId));
        }

        Optional<NestedField> field(String name) {
            return fields.stream().filter(field -> field.name().equals(name)).findFirst();
        }

        /** It moves the later columns, so the same change can retype none. */
        void drop(String name) {
            field(name).ifPresent(fields::remove);
        }

        void rename(UnaryOperator<String> newName) {
            fields.replaceAll(field -> NestedField.from(field)
                    .withName(newName.apply(field.name()))
                    .build());
        }

        void blank(String name) {
            field(name).ifPresent(has -> fields.set(fields.indexOf(has), newField(name, has.type())));
        }

        void retype(NestedField has, Type type, Column before, Column after) {
            int place = Schemas.place(table.schema(), has.name());
            Codec from = Codec.of(has.type(), before.type());
            Codec to = Codec.of(type, after.type());
            fields.set(place, newField(has.name(), type));
            conversions.put(place, value -> parseOrNull(to, from.print(value)));
        }

        void apply() {
            if (fields.equals(table.schema().columns())) {
                return;
            }
            if (conversions.isEmpty()) {
                table.evolve(new Schema(fields));
                return;
            }
            // Iceberg itself widens and adds columns as it reads the old rows.
            var kept = new ArrayList<>(fields);
            conversions
                    .keySet()
                    .forEach(place -> kept.set(place, table.schema().columns().get(place)));
            table.evolve(new Schema(kept));
            table.rewrite(new Schema(fields), row -> {
                Cells cells = Cells.copyOf(row);
                conversions.forEach((place, convert) -> cells.set(place, convert.apply(row.get(place, Object.class))));
                return cells;
            });
        }
    }
}
