package io.lazaret.sink.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.platform.pg.Sql;
import io.lazaret.sink.apply.Refused;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Creates, renames and alters one source's tables, and touches no table that Lazaret did not create. */
final class Catalog {
    private static final int FORMAT = 1;
    private static final int LONGEST_NAME = 63;

    /** Not supported for a column that a view uses, and others depend on it. */
    private static final Set<String> DEPENDED_ON = Set.of("0A000", "2BP01");

    private final Session session;
    private final String source;
    private final Consumer<String> onLoss;

    Catalog(Session session, String source, Consumer<String> onLoss) {
        this.session = session;
        this.source = source;
        this.onLoss = onLoss;
    }

    /** The catalog of one kind of side table. No source has a colon in its name. */
    Catalog beside(String kind) {
        return new Catalog(session, source + ":" + kind, onLoss);
    }

    void install() {
        lockNames();
        if (!exists(new TableName("lazaret", "layout"))) {
            createSchema("lazaret");
            session.execute(script("layout.sql") + script("shadows.sql"));
        }
        int format = session.sql("select format from lazaret.layout")
                .query(Integer.class)
                .single();
        if (format != FORMAT) {
            throw LazaretException.conflict(
                    "TARGET_FORMAT",
                    "The target's lazaret schema has format %d, and this release writes format %d. Nothing was written. Run the release that made it."
                            .formatted(format, FORMAT));
        }
    }

    private static String script(String name) {
        try (InputStream in = requireNonNull(Catalog.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Optional<Registration> lock(TableName table, boolean alone) {
        return session.sql(
                        "select * from lazaret.tables where source = ? and table_id = ? for "
                                + (alone ? "update" : "share"),
                        source,
                        table.id())
                .query(Registration::read)
                .optional();
    }

    /** Locks a table alone, having made sure that it is there under this name. {@code create} issues its DDL. */
    Registration establish(TableName table, TableName name, Consumer<TableName> create) {
        Optional<Registration> known = lock(table, true);
        if (known.isPresent() && known.get().name().equals(name) && isIntact(name)) {
            return known.get();
        }
        if (known.isEmpty()) {
            lockNames();
            known = lock(table, true);
        }
        if (known.isPresent() && isIntact(known.get().name())) {
            rename(known.get(), name);
        } else {
            claim(name);
            session.sql("""
                    insert into lazaret.tables as t (source, table_id, schema_name, table_name, columns, key, typed_key)
                    values (?, ?, ?, ?, '{}', '{}', false)
                    on conflict (source, table_id) do update set schema_name = excluded.schema_name, table_name = excluded.table_name,
                        columns = '{}', key = '{}', typed_key = false, revision = t.revision + 1""", source, table.id(), name.schema(), name.name()).update();
            create.accept(name);
            if (known.isPresent()) {
                onLoss.accept(("The table %s was gone from the target and has been made again, without its old rows."
                                + " A sync brings a source's rows back.")
                        .formatted(name));
            }
        }
        return lock(table, true).orElseThrow();
    }

    private void rename(Registration table, TableName name) {
        if (table.name().equals(name)) {
            return;
        }
        claim(name);
        // By way of a name of its own, since either half of the new name may be taken beside the old one.
        var passing = new TableName(table.name().schema(), "_lz_moving_" + table.number());
        session.execute("alter table %s rename to %s".formatted(table.sqlName(), Sql.name(passing.name())));
        session.execute("alter table %s set schema %s".formatted(Sql.name(passing), Sql.name(name.schema())));
        session.execute("alter table %s rename to %s"
                .formatted(Sql.name(new TableName(name.schema(), passing.name())), Sql.name(name.name())));
        session.sql(
                        "update lazaret.tables set schema_name = ?, table_name = ?, revision = revision + 1 where number = ?",
                        name.schema(),
                        name.name(),
                        table.number())
                .update();
    }

    /** Makes sure that a relation of this name may be created. */
    void claim(TableName name) {
        requireWhole(name.schema());
        requireWhole(name.name());
        if (exists(name)) {
            throw LazaretException.conflict(
                    "TABLE_NAME_TAKEN",
                    ("The target already has a %s that Lazaret did not create for this table. It is untouched, and the records wait in Kafka."
                                    + " Rename it, or give the table another target-name.")
                            .formatted(name));
        }
        lockNames();
        createSchema(name.schema());
    }

    private static void requireWhole(String name) {
        if (name.getBytes(UTF_8).length > LONGEST_NAME) {
            throw LazaretException.invalid(
                    "NAME_TOO_LONG",
                    "PostgreSQL would cut the name %s at 63 bytes, so the records wait in Kafka. Give the table a shorter target-name."
                            .formatted(name));
        }
    }

    /** Asks first, because {@code if not exists} needs the right to create even where a DBA has made the schema. */
    private void createSchema(String name) {
        if (!session.test("select exists (select from pg_namespace where nspname = ?)", name)) {
            session.execute("create schema " + Sql.name(name));
        }
    }

    private void lockNames() {
        session.execute("select pg_advisory_xact_lock(hashtext('lazaret names'))");
    }

    boolean exists(TableName name) {
        return session.test(
                "select exists (select from pg_class c join pg_namespace n on n.oid = relnamespace where nspname = ? and relname = ?)",
                name.schema(),
                name.name());
    }

    private boolean isIntact(TableName name) {
        return exists(name) && typesOf(name).containsKey("_lz_version");
    }

    /** In the table's order. */
    Map<String, String> typesOf(TableName name) {
        var types = new LinkedHashMap<String, String>();
        session.sql("""
                select attname, format_type(atttypid, atttypmod) from pg_attribute
                where attrelid = ?::regclass and attnum > 0 and not attisdropped order by attnum""", Sql.name(name)).query(row -> {
            types.put(row.getString(1), row.getString(2));
        });
        return types;
    }

    static String definitions(TableSchema shape) {
        return shape.columns().stream()
                .map(column -> Sql.name(column.name()) + " " + column.type() + ", ")
                .collect(joining());
    }

    /** What ALTER TABLE must do before the table can take rows of this shape without changing a value. */
    Alterations alterationsFor(Registration table, TableSchema shape) {
        new HandAlterations(session).requireNone(table, List.of());
        Map<String, String> types = typesOf(table.name());
        var additions = new ArrayList<String>();
        var conversions = new ArrayList<String>();
        for (Column column : shape.columns()) {
            String name = Sql.name(column.name());
            String has = types.get(column.name());
            String needs = has == null ? column.type() : ColumnTypes.covering(has, column.type());
            if (has == null) {
                additions.add("add column %s %s".formatted(name, needs));
            } else if (!needs.equals(has)) {
                conversions.add("alter column %s type %s using %s"
                        .formatted(name, needs, ColumnTypes.conversion(name, has, needs)));
            }
        }
        List<String> columns = Stream.concat(
                        table.columns().stream().filter(types::containsKey), shape.columnNames().stream())
                .distinct()
                .toList();
        return new Alterations(additions, conversions, columns);
    }

    record Alterations(List<String> additions, List<String> conversions, List<String> columns) {
        boolean areNeededBy(Registration table) {
            return !additions.isEmpty() || !conversions.isEmpty() || !columns.equals(table.columns());
        }
    }

    void alter(Registration table, Alterations alterations) {
        String clauses = Stream.concat(alterations.additions().stream(), alterations.conversions().stream())
                .collect(joining(", "));
        if (!clauses.isEmpty()) {
            session.execute("alter table %s %s".formatted(table.sqlName(), clauses));
        }
        session.sql(
                        "update lazaret.tables set columns = ?, types = ?, revision = revision + 1 where number = ?",
                        alterations.columns().toArray(String[]::new),
                        alterations.columns().stream()
                                .map(typesOf(table.name())::get)
                                .toArray(String[]::new),
                        table.number())
                .update();
    }

    Setup setupOf(TableName table) {
        return Setup.of(session, source, table);
    }

    /**
     * Gives a column that went to text, while two types were in use, the type of this shape. It stays text if any value
     * would read otherwise, or if a view depends on it.
     */
    void restoreTypes(Registration table, TableSchema shape) {
        Map<String, String> types = typesOf(table.name());
        for (Column column : shape.columns()) {
            if (!ColumnTypes.TEXT.equals(types.get(column.name())) || ColumnTypes.isString(column.type())) {
                continue;
            }
            String name = Sql.name(column.name());
            String typed = name + "::" + column.type();
            try {
                new HandAlterations(session).requireNone(table, List.of());
                attempt(table, () -> {
                    if (!session.test("select exists (select from %s where %s <> %s)"
                            .formatted(table.sqlName(), name, ColumnTypes.textOf(typed)))) {
                        String conversion = "alter column %s type %s using %s".formatted(name, column.type(), typed);
                        alter(table, new Alterations(List.of(), List.of(conversion), table.columns()));
                    }
                });
            } catch (Refused refused) {
                // Text is still right, and the next whole sync tries again.
            }
        }
    }

    /** Runs DDL that something of the user's may stand in the way of, and then throws {@link Refused}. */
    void attempt(Registration table, Runnable ddl) {
        session.attempt(
                ddl,
                error -> DEPENDED_ON.contains(String.valueOf(error.getSQLState())) || Session.isDataError(error)
                        ? new Refused(
                                "TARGET_SHAPE",
                                "the target's table %s cannot be altered to take it (SQLSTATE %s); drop the view or constraint that depends on the changed column, then retry"
                                        .formatted(table.name(), error.getSQLState()))
                        : null);
    }
}
