package io.lazaret.sink.postgres;

import io.lazaret.core.event.Event;
import io.lazaret.core.event.Provenance;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.platform.pg.Sql;
import io.lazaret.sink.apply.FactTable;
import io.lazaret.store.delivery.FactNames;
import io.lazaret.store.delivery.KeyIds;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A stream's events. Every version is a row of {@code events_history.<stream>}, and {@code events.<stream>} shows the
 * current ones. A row notes when it arrived and when it was replaced, in numbers from the sequence that also pins
 * settlements, so a settlement copies nothing.
 */
final class PostgresFacts implements FactTable {
    private static final List<String> WRITTEN = List.of(
            "_lz_key",
            "_lz_version",
            "_lz_content_hash",
            "_lz_effective_from",
            "_lz_received_at",
            "_lz_batch",
            "_lz_line",
            "_lz_revision",
            "_lz_arrival");

    private final Session session;
    private final Catalog catalog;
    private final TableName stream;
    private final Set<Integer> fitted = new HashSet<>();
    private Registration table;

    PostgresFacts(Session session, Catalog catalog, TableSchema shape) {
        this.session = session;
        this.catalog = catalog;
        this.stream = shape.table();
        this.table = catalog.establish(stream, FactNames.history(stream.name()), name -> {
            session.execute("""
                    create table %s (%s
                        _lz_key text collate "C" not null, _lz_version bigint not null, _lz_content_hash text not null,
                        _lz_effective_from timestamptz not null, _lz_effective_to timestamptz, _lz_received_at timestamptz not null,
                        _lz_batch text not null, _lz_line bigint not null, _lz_revision int not null,
                        _lz_arrival bigint not null, _lz_replaced bigint, primary key (_lz_key, _lz_version))""".formatted(Sql.name(name), Catalog.definitions(shape)));
            session.execute(
                    "create index on %s (_lz_replaced) where _lz_replaced is not null".formatted(Sql.name(name)));
            FactViews.namesOf(stream.name()).forEach(catalog::claim);
        });
    }

    void open(TableSchema shape) {
        lock(!fitted.contains(shape.version()));
    }

    private void lock(boolean alone) {
        int revision = table.revision();
        table = catalog.lock(stream, alone).orElseThrow();
        if (table.revision() != revision) {
            fitted.clear();
        }
    }

    @Override
    public void fit(TableSchema shape) {
        if (fitted.contains(shape.version())) {
            return;
        }
        lock(true);
        Catalog.Alterations alterations = catalog.alterationsFor(table, shape);
        if (alterations.areNeededBy(table)
                || !FactViews.namesOf(stream.name()).stream().allMatch(catalog::exists)) {
            catalog.attempt(table, () -> {
                if (!alterations.conversions().isEmpty()) {
                    session.execute(FactViews.drop(stream.name()));
                }
                catalog.alter(table, alterations);
                session.execute(FactViews.create(stream.name(), alterations.columns()));
            });
            lock(true);
        }
        fitted.add(shape.version());
    }

    private static String keyOf(String eventId) {
        return KeyIds.of(KeyIds.keyOfEvent(eventId));
    }

    @Override
    public Map<String, List<Stored>> versions(Collection<String> eventIds) {
        var byKey = new HashMap<String, List<Stored>>();
        session.sql(
                        "select _lz_key, _lz_version, _lz_content_hash from %s where _lz_key = any (?::text[])"
                                .formatted(table.sqlName()),
                        ArrayText.of(eventIds, PostgresFacts::keyOf))
                .query(row -> {
                    byKey.computeIfAbsent(row.getString(1), unused -> new ArrayList<>())
                            .add(new Stored(row.getLong(2), row.getString(3)));
                });
        var found = new HashMap<String, List<Stored>>();
        if (!byKey.isEmpty()) {
            eventIds.forEach(id -> found.computeIfAbsent(id, unused -> byKey.get(keyOf(id))));
        }
        return found;
    }

    @Override
    public void append(TableSchema shape, List<Event> events, Set<String> corrected) {
        if (events.isEmpty()) {
            return;
        }
        long arrival = session.sql("select nextval('lazaret.arrivals')")
                .query(Long.class)
                .single();
        var columns = new ArrayList<>(shape.columnNames());
        columns.addAll(WRITTEN);
        session.copy(table.sqlName(), columns, out -> {
            var effective = new TimeText();
            var received = new TimeText();
            String arrivalText = Long.toString(arrival);
            for (Event event : events) {
                Provenance from = event.provenance();
                out.values(event.row())
                        .text(keyOf(event.eventId()))
                        .text(Long.toString(event.eventVersion()))
                        .text(event.contentHash())
                        .text(effective.of(event.effectiveAt()))
                        .text(received.of(from.receivedAt()))
                        .text(from.batch())
                        .text(Long.toString(from.line()))
                        .text(Integer.toString(event.revision()))
                        .text(arrivalText)
                        .endRow();
            }
        });
        if (!corrected.isEmpty()) {
            replaceOlderVersions(corrected, arrival);
        }
    }

    /** A version is in effect until the next higher one is, in whatever order they came. */
    private void replaceOlderVersions(Set<String> eventIds, long arrival) {
        String later = "from %s later where later._lz_key = f._lz_key and later._lz_version > f._lz_version"
                .formatted(table.sqlName());
        session.sql("""
                update %1$s f set _lz_replaced = coalesce(_lz_replaced, ?),
                    _lz_effective_to = greatest(_lz_effective_from, (select later._lz_effective_from %2$s order by later._lz_version limit 1))
                where _lz_key = any (?::text[]) and exists (select %2$s offset 0)""".formatted(table.sqlName(), later), arrival, ArrayText.of(eventIds, PostgresFacts::keyOf))
                .update();
    }

    @Override
    public long highestLine(Lane lane) {
        return session.sql(
                        "select highest from lazaret.batch_lines where source = ? and batch = ? and partition = ?",
                        stream.name(),
                        lane.batch(),
                        lane.partition())
                .query(Long.class)
                .optional()
                .orElse(-1L);
    }

    @Override
    public void noteHighestLine(Lane lane, long line) {
        session.sql(
                        "insert into lazaret.batch_lines values (?, ?, ?, ?) on conflict (source, batch, partition) do update set highest = excluded.highest",
                        stream.name(),
                        lane.batch(),
                        lane.partition(),
                        line)
                .update();
    }

    /** Formats times, of which neighbouring events mostly have the same. */
    private static final class TimeText {
        private static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern(
                        "yyyy-MM-dd HH:mm:ss.SSSSSS'+00' G", Locale.ENGLISH)
                .withZone(ZoneOffset.UTC);

        private Instant last = Instant.MIN;
        private String text = "";

        String of(Instant time) {
            if (!time.equals(last)) {
                last = time;
                text = FORMAT.format(time);
            }
            return text;
        }
    }
}
