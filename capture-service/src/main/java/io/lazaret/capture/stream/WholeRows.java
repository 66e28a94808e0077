package io.lazaret.capture.stream;

import io.lazaret.capture.context.Capture;
import io.lazaret.capture.read.CopyLine;
import io.lazaret.capture.read.TableReader;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Operation;
import io.lazaret.core.event.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Publishes changes in order, each as a whole row. One that the log does not settle waits here for a batched re-read,
 * and the changes after it wait with it.
 */
final class WholeRows {
    private static final int MOST_WAITING = 4000;
    private static final long MOST_WAITING_BYTES = 16 << 20;

    /** A change, and its table if its row must be read again. */
    private record Waiting(Change change, @Nullable LoggedTable rereadFrom) {}

    private final Capture capture;
    private final RawTopic topic;
    private final TableReader reader;
    private final Rereader rereader;
    private final Visibility visibility;
    private final List<Waiting> waiting = new ArrayList<>();
    private long waitingBytes;

    WholeRows(Capture capture, RawTopic topic, TableReader reader, Visibility visibility) {
        this.capture = capture;
        this.topic = topic;
        this.reader = reader;
        this.rereader = new Rereader(capture, reader);
        this.visibility = visibility;
    }

    void publish(Change change, long bytes) throws SQLException {
        if (waiting.isEmpty()) {
            topic.send(change);
        } else {
            add(new Waiting(change, null), bytes);
        }
    }

    /** For a change that lacks an unchanged value, and for a DELETE whose key another row may share. */
    void publishReread(Change change, LoggedTable table, long bytes) throws SQLException {
        add(new Waiting(change, table), bytes);
    }

    private void add(Waiting next, long bytes) throws SQLException {
        waiting.add(next);
        waitingBytes += bytes;
        if (waiting.size() >= MOST_WAITING || waitingBytes >= MOST_WAITING_BYTES) {
            flush();
        }
    }

    void flush() throws SQLException {
        if (!waiting.isEmpty()) {
            visibility.await(reader.connection());
            send(waiting);
            waiting.clear();
            waitingBytes = 0;
        }
    }

    private void send(List<Waiting> batch) throws SQLException {
        Optional<Map<LoggedTable, Rereader.Outcome>> outcomes = reread(batch);
        if (outcomes.isPresent()) {
            for (Waiting next : batch) {
                Rereader.Outcome outcome = outcomes.get().get(next.rereadFrom());
                if (outcome == null) {
                    topic.send(next.change());
                } else {
                    settle(next.change(), outcome).ifPresent(topic::send);
                }
            }
        } else if (batch.size() > 1) {
            send(batch.subList(0, batch.size() / 2));
            send(batch.subList(batch.size() / 2, batch.size()));
        } else {
            throw new LazaretException(
                    LazaretException.Kind.UNAVAILABLE,
                    "SLOW_REREAD",
                    "Reading one row of %s by its key takes over a minute. Nothing was skipped. Give the key an index."
                            .formatted(batch.get(0).change().table()));
        }
    }

    /** Empty where the rows are too much to hold at once. */
    private Optional<Map<LoggedTable, Rereader.Outcome>> reread(List<Waiting> batch) throws SQLException {
        var keys = new IdentityHashMap<LoggedTable, Set<Row>>();
        for (Waiting next : batch) {
            if (next.rereadFrom() != null) {
                keys.computeIfAbsent(next.rereadFrom(), table -> new HashSet<>())
                        .add(next.change().key());
            }
        }
        var outcomes = new IdentityHashMap<LoggedTable, Rereader.Outcome>();
        for (var wanted : keys.entrySet()) {
            Rereader.Outcome outcome = rereader.read(wanted.getKey(), wanted.getValue());
            if (outcome instanceof Rereader.TooMuch) {
                return Optional.empty();
            }
            outcomes.put(wanted.getKey(), outcome);
        }
        return Optional.of(outcomes);
    }

    /** No row means that a later change in the log supersedes this one, or that this DELETE stands. */
    private Optional<Change> settle(Change change, Rereader.Outcome outcome) {
        boolean delete = change.operation() == Operation.DELETE;
        if (!(outcome instanceof Rereader.Found found) || !found.lines().containsKey(change.key())) {
            return delete ? Optional.of(change) : Optional.empty();
        }
        CopyLine line = found.lines().get(change.key());
        boolean fits = line.length() <= capture.maxRowBytes();
        return Optional.of(new Change(
                change.eventId(),
                change.source(),
                change.table(),
                found.schema().version(),
                delete ? Operation.UPDATE : change.operation(),
                change.version(),
                change.key(),
                null,
                fits ? line.row(found.schema().columnNames()) : null,
                fits ? Change.Image.REREAD : Change.Image.TOO_LARGE,
                change.origin(),
                null));
    }
}
