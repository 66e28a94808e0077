package io.lazaret.sink.reconcile;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.text.Durations;
import io.lazaret.platform.pg.Sql;
import io.lazaret.sink.reconcile.compare.Image;
import io.lazaret.sink.reconcile.compare.Pulse;
import io.lazaret.sink.reconcile.compare.RowHash;
import io.lazaret.sink.reconcile.compare.Subject;
import io.lazaret.store.reconcile.Canary;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/** Sends one canary from a source to its targets: a row that is inserted, updated and deleted, or else a marker. */
record CanaryFlight(String source, Ends ends, Continuity continuity, ReconcileStores stores, Pulse pulse) {
    private static final String TABLE = "lazaret_canary";
    private static final List<Column> COLUMNS = List.of(
            new Column("id", "uuid", "uuid", false),
            new Column("written_at", "timestamp with time zone", "timestamp with time zone", false));

    CanaryFlight(Continuity way) {
        this(way.source(), way.ends(), way, way.stores(), way.pulse());
    }

    List<Canary> fly() {
        Optional<TableSchema> table = stores.tables().of(source).stream()
                .filter(candidate -> candidate.isCaptured()
                        && candidate.facts() != null
                        && candidate.name().name().equals(TABLE))
                .map(found -> stores.schemas().get(source, found.name(), found.schemaVersion()))
                .findFirst();
        if (table.isEmpty()) {
            return mark("Nothing was written to the source, which has no captured table %s.".formatted(TABLE));
        }
        TableName name = table.get().table();
        if (!table.get().columns().equals(COLUMNS) || !table.get().key().equals(List.of("id"))) {
            return mark(
                    "Nothing was written to %s, which is not (id uuid primary key, written_at timestamptz not null)."
                            .formatted(name));
        }
        if (!stores.properties().targetsOf(source, name).equals(ends.targetNames())) {
            return mark("Nothing was written to %s, which does not go to every target.".formatted(name));
        }
        return ends.source().mayWrite(name) ? write(table.get()) : mark("Lazaret may not write to %s.".formatted(name));
    }

    private List<Canary> mark(String reason) {
        Instant sentAt = stores.clock().instant();
        long lsn = ends.source().mark();
        Map<String, Long> millis = time("marker", target -> continuity.hasArrived(target, lsn));
        return ends.targetNames().stream()
                .map(target -> new Canary(target, sentAt, reason, null, null, null, millis.get(target)))
                .toList();
    }

    private List<Canary> write(TableSchema shape) {
        Instant sentAt = stores.clock().instant();
        var subject = new Subject(shape, null, new RowHash(0));
        var key = new Row(shape.key(), new String[] {UUID.randomUUID().toString()});
        String table = Sql.name(shape.table());
        Map<String, Long> insert =
                step("INSERT", subject, key, "insert into %s values (?::uuid, now())".formatted(table));
        Map<String, Long> update = step(
                "UPDATE",
                subject,
                key,
                "update %s set written_at = written_at + interval '1 second' where id = ?::uuid".formatted(table));
        // It takes along any canary that a crash has left behind.
        Map<String, Long> delete = step(
                "DELETE",
                subject,
                key,
                "delete from %s where id = ?::uuid or written_at < now() - interval '1 hour'".formatted(table));
        return ends.targetNames().stream()
                .map(target -> new Canary(
                        target, sentAt, null, insert.get(target), update.get(target), delete.get(target), null))
                .toList();
    }

    private Map<String, Long> step(String name, Subject subject, Row key, String sql) {
        ends.source().write(sql + " returning 1", requireNonNull(key.value(0)));
        List<Image> written = ends.source().side(subject).read(List.of(key));
        return time(
                name,
                target -> Image.agree(written, ends.target(target).side(subject).read(List.of(key))));
    }

    /** From now until each target shows it. */
    private Map<String, Long> time(String what, Predicate<String> shows) {
        long began = System.nanoTime();
        var millis = new HashMap<String, Long>();
        pulse.outlast(() -> {
                    for (String target : ends.targetNames()) {
                        if (!millis.containsKey(target) && shows.test(target)) {
                            millis.put(
                                    target,
                                    Duration.ofNanos(System.nanoTime() - began).toMillis());
                        }
                    }
                    return ends.targetNames().stream()
                            .filter(target -> !millis.containsKey(target))
                            .findFirst();
                })
                .ifPresent(target -> {
                    throw LazaretException.conflict(
                            "CANARY_LOST",
                            "A canary's %s at %s has not reached %s in %s."
                                    .formatted(what, source, target, Durations.text(pulse.patience())));
                });
        return millis;
    }
}
