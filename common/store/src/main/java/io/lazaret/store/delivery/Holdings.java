package io.lazaret.store.delivery;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.pg.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.SqlParameterValue;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Asks the targets themselves about a key, so it also answers for records that were never held. */
@Component
public class Holdings {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final int MOST_KEYS = 20;

    private final LazaretProperties properties;
    private final TargetAccess targets;

    private final LakeLookups lakes;

    Holdings(LazaretProperties properties, TargetAccess targets, LakeLookups lakes) {
        this.lakes = lakes;
        this.properties = properties;
        this.targets = targets;
    }

    /**
     * One answer for each target of the table.
     *
     * @param key its values in the order of the table's columns; for a stream, the first is the event's id
     */
    public List<Holding> of(String source, TableName table, Row key) {
        Row asked = properties.sources().containsKey(source) ? key : KeyIds.keyOfEvent(requireNonNull(key.value(0)));
        return properties.targetsOf(source, table).stream()
                .map(target -> {
                    try {
                        return properties.isIceberg(target)
                                ? lakes.holding(target, source, table, asked, PATIENCE)
                                : targets.ask(target, PATIENCE, jdbc -> lookUp(jdbc, target, source, table, asked));
                    } catch (LazaretException e) {
                        return new Holding(target, Holding.State.UNREACHABLE, null, false, e.getMessage());
                    }
                })
                .toList();
    }

    private static Holding lookUp(JdbcClient jdbc, String target, String source, TableName table, Row key) {
        if (TargetAccess.placeOf(jdbc, source, table).isEmpty()) {
            return new Holding(target, Holding.State.ABSENT, null, false, null);
        }
        String[] values = IntStream.range(0, key.size()).mapToObj(key::value).toArray(String[]::new);
        return jdbc.sql("select version, deleted, held from lazaret.look_up(?, ?, ?, ?)")
                .params(source, table.id(), KeyIds.of(key), values)
                .query((row, number) -> {
                    byte[] version = row.getBytes(1);
                    if (version == null) {
                        return new Holding(target, Holding.State.ABSENT, null, row.getBoolean(3), null);
                    }
                    var state = row.getBoolean(2) ? Holding.State.DELETED : Holding.State.PRESENT;
                    return new Holding(target, state, Version.fromBytes(version), row.getBoolean(3), null);
                })
                .single();
    }

    /**
     * The keys, or event ids, of up to 20 rows in which a column has this value.
     *
     * @throws LazaretException if a target is down, or needs an index on the column to answer in time
     */
    public List<Row> keysWhere(String source, TableName table, String column, String value) {
        return properties.targetsOf(source, table).stream()
                .flatMap(target -> properties.isIceberg(target)
                        ? lakes
                                .keysWhere(
                                        target,
                                        source,
                                        table,
                                        new Row(List.of(column), new String[] {value}),
                                        MOST_KEYS,
                                        PATIENCE)
                                .stream()
                        : targets
                                .ask(
                                        target,
                                        PATIENCE,
                                        jdbc -> TargetAccess.placeOf(jdbc, source, table)
                                                .map(place -> search(jdbc, place, column, value))
                                                .orElse(List.of()))
                                .stream())
                .distinct()
                .limit(MOST_KEYS)
                .toList();
    }

    private static List<Row> search(JdbcClient jdbc, TargetAccess.Place place, String column, String value) {
        boolean stream = place.key().isEmpty();
        // An id so long that it is known only by its hash cannot be given back.
        String query = (stream
                        ? "select _lz_key::json ->> 0 from %2$s where %3$s = ? and _lz_key like '[%%' limit %4$d"
                        : "select %1$s from %2$s where %3$s = ? limit %4$d")
                .formatted(Sql.names(place.key()), Sql.name(place.name()), Sql.name(column), MOST_KEYS);
        try {
            return jdbc.sql(query)
                    .param(1, new SqlParameterValue(Types.OTHER, value))
                    .query((row, number) -> stream ? KeyIds.keyOfEvent(row.getString(1)) : keyIn(row, place.key()))
                    .list();
        } catch (DataIntegrityViolationException | BadSqlGrammarException e) {
            // The column's type has no such value, or the target has no such column yet.
            jdbc.sql("rollback and chain").update();
            return List.of();
        }
    }

    private static Row keyIn(ResultSet row, List<String> names) throws SQLException {
        var values = new String[names.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = row.getString(i + 1);
        }
        return new Row(names, values);
    }
}
