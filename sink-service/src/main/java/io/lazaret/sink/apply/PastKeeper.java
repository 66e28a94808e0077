package io.lazaret.sink.apply;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Operation;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.sink.apply.Past.Ending;
import io.lazaret.sink.apply.PastRows.End;
import io.lazaret.sink.apply.PastRows.Ended;
import io.lazaret.sink.apply.PastRows.State;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Soft delete and history, for any target. Only a change that was applied ends a state, so a redelivery or an old
 * replay adds nothing. Neither does a change that leaves its row as it was, as most of a sync's do, nor a state that
 * its own transaction replaced.
 */
final class PastKeeper {
    private static final String TIME = "timestamp with time zone";
    private static final DateTimeFormatter TIME_TEXT = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd HH:mm:ss")
            .appendFraction(ChronoField.MICRO_OF_SECOND, 0, 6, true)
            .appendOffset("+HH", "+00")
            .toFormatter(Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final Past past;
    private final PastRows rows;

    PastKeeper(Past past, PastRows rows) {
        this.past = past;
        this.rows = rows;
    }

    /** The shape as the table has it. */
    TableSchema stored(TableSchema shape) {
        if (past != Past.HISTORY) {
            return shape;
        }
        var validFrom = new Column(Past.VALID_FROM, TIME, TIME, true);
        return new TableSchema(
                shape.table(),
                shape.version(),
                Stream.concat(shape.columns().stream(), Stream.of(validFrom)).toList(),
                shape.key());
    }

    void beforeFitting(List<Arrival> arrivals) {
        keepRemoved(
                arrivals.stream()
                        .map(PastKeeper::timeOf)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseGet(Instant::now),
                Ending.NEW_KEY);
    }

    /** A hold has none. */
    private static @Nullable Instant timeOf(Arrival arrival) {
        if (arrival.message() instanceof Change change) {
            return change.origin().committedAt();
        }
        return arrival.message() instanceof Marker marker ? marker.at() : null;
    }

    void beforeSweeping(Marker marker) {
        keepRemoved(marker.at(), marker.kind() == Marker.Kind.TRUNCATED ? Ending.TRUNCATE : Ending.SYNC);
    }

    private void keepRemoved(Instant at, Ending ending) {
        rows.keepRemoved(past.keeps(ending) ? new End(at, ending) : null);
    }

    /**
     * Keeps the states that these changes end, and dates the rows of the write that they come to.
     *
     * @param shape as {@link #stored} gave it
     * @param applied in their order, also those that a later one of the run outranks
     */
    void keep(TableSchema shape, List<Change> applied, TableWrite write) {
        if (applied.isEmpty()) {
            return;
        }
        List<String> columns = shape.columnNames();
        NavigableMap<Version, Instant> truncates = rows.pendingTruncates();
        var states = new HashMap<>(rows.current(applied.stream()
                .filter(change ->
                        past == Past.HISTORY || !truncates.isEmpty() || change.operation() == Operation.DELETE)
                .map(Change::key)
                .distinct()
                .toList()));
        var ended = new ArrayList<Ended>();
        for (Change change : applied) {
            State before = states.remove(change.key());
            String validFrom =
                    past == Past.HISTORY ? TIME_TEXT.format(change.origin().committedAt()) : null;
            if (before != null) {
                End end = endOf(before, change, truncates);
                String since = before.row().value(Past.VALID_FROM);
                if (end.by() == Ending.UPDATE && (past != Past.HISTORY || !isEnded(before, change, end))) {
                    validFrom = since;
                } else {
                    ended.add(new Ended(change.key(), before, end));
                }
            }
            Row after = change.after();
            if (after != null) {
                states.put(change.key(), new State(dated(after, columns, validFrom), change.version()));
            }
        }
        rows.add(ended);
        if (past == Past.HISTORY) {
            UnaryOperator<Change> date = change ->
                    change.withAfter(requireNonNull(states.get(change.key())).row());
            write.inserts().replaceAll(date);
            write.upserts().replaceAll(date);
        }
    }

    /** A TRUNCATE that still waits for other partitions has ended the row before this change could. */
    private static End endOf(State state, Change next, NavigableMap<Version, Instant> truncates) {
        Map.Entry<Version, Instant> truncate = truncates.higherEntry(state.version());
        return truncate != null && next.version().isAfter(truncate.getKey())
                ? new End(truncate.getValue(), Ending.TRUNCATE)
                : new End(
                        next.origin().committedAt(),
                        next.operation() == Operation.DELETE ? Ending.DELETE : Ending.UPDATE);
    }

    /** Whether an update replaces a state that lasted for some time, with other values. */
    private static boolean isEnded(State state, Change update, End end) {
        Row before = state.row();
        Row after = requireNonNull(update.after());
        String since = before.value(Past.VALID_FROM);
        return (since == null || end.at().isAfter(TIME_TEXT.parse(since, Instant::from)))
                && before.names().stream()
                        .anyMatch(name -> !name.equals(Past.VALID_FROM)
                                && !Objects.equals(before.value(name), after.value(name)));
    }

    private Row dated(Row row, List<String> columns, @Nullable String validFrom) {
        if (past != Past.HISTORY) {
            return row;
        }
        var values = new @Nullable String[columns.size()];
        for (int i = 0; i < row.size(); i++) {
            values[i] = row.value(i);
        }
        values[row.size()] = validFrom;
        return new Row(columns, values);
    }
}
