package io.lazaret.store.count;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Sums of validation's counts over time, for charts and reports. */
@Repository
public class Volumes {
    /** Follows the columns that a query groups by. */
    private static final String SUMS = """
            sum(records) as intake,
            sum(records) filter (where outcome = 'PASSED') as passed,
            sum(records) filter (where outcome = 'HELD') as held,
            sum(records) filter (where outcome = 'DROPPED') as dropped,
            sum(records) filter (where outcome in ('DUPLICATE', 'ALREADY_HELD')) as duplicate
            from validation_count""";

    /** The bound on the minute is for the index, with a day to spare for clocks that disagree. */
    private static final String ON_DAYS =
            "source = :source and day between :from and :to and minute >= (:from::date - 1)::timestamp at time zone 'UTC'";

    /** The records of one step of time: all of them where the reason is empty, and else those that had it. */
    public record Step(Instant start, String reason, Volume volume) {}

    /** The records of one table under one shape and contract, by reason as in {@link Step}. */
    public record Slice(String table, int schemaVersion, int ruleVersion, String reason, Volume volume) {}

    private final JdbcClient jdbc;

    Volumes(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public Volume since(String source, Instant from) {
        return jdbc.sql("select " + SUMS + " where source = ? and minute >= ? and reason = ''")
                .params(source, from.atOffset(ZoneOffset.UTC))
                .query((row, number) -> volume(row))
                .single();
    }

    public List<Step> steps(Collection<String> sources, Instant from, Duration step) {
        return jdbc.sql("select date_bin(make_interval(secs => :step), minute, :from), reason, " + SUMS
                        + " where source = any (:sources) and minute >= :from group by 1, 2")
                .param("step", step.toSeconds())
                .param("from", from.atOffset(ZoneOffset.UTC))
                .param("sources", sources.toArray(String[]::new))
                .query((row, number) -> new Step(row.getTimestamp(1).toInstant(), row.getString(2), volume(row)))
                .list();
    }

    /** By day of capture or intake, as the ledger counts. Both days are included. */
    public SortedMap<LocalDate, Volume> days(String source, LocalDate from, LocalDate to) {
        var days = new TreeMap<LocalDate, Volume>();
        onDays("select day, %s where %s and reason = '' group by 1", source, from, to)
                .query(row -> {
                    days.put(row.getObject(1, LocalDate.class), volume(row));
                });
        return days;
    }

    public List<Slice> slices(String source, LocalDate from, LocalDate to) {
        return onDays(
                        "select table_id, schema_version, rule_version, reason, %s where %s group by 1, 2, 3, 4 order by 1, 2, 3, 4",
                        source, from, to)
                .query((row, number) ->
                        new Slice(row.getString(1), row.getInt(2), row.getInt(3), row.getString(4), volume(row)))
                .list();
    }

    private JdbcClient.StatementSpec onDays(String query, String source, LocalDate from, LocalDate to) {
        return jdbc.sql(query.formatted(SUMS, ON_DAYS))
                .param("source", source)
                .param("from", from)
                .param("to", to);
    }

    private static Volume volume(ResultSet row) throws SQLException {
        return new Volume(
                row.getLong("intake"),
                row.getLong("passed"),
                row.getLong("held"),
                row.getLong("dropped"),
                row.getLong("duplicate"));
    }
}
