package io.lazaret.capture.sync;

import static java.util.Objects.requireNonNull;

import io.lazaret.capture.catalog.CapturedTable;
import io.lazaret.capture.catalog.Catalog;
import io.lazaret.capture.context.Capture;
import io.lazaret.capture.read.TableReader;
import io.lazaret.capture.stream.Floors;
import io.lazaret.capture.stream.RawTopic;
import io.lazaret.capture.stream.Visibility;
import io.lazaret.core.event.Marker;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.text.Counts;
import io.lazaret.platform.crypto.KeyedHash;
import io.lazaret.store.schema.HeldTables;
import io.lazaret.store.sync.SyncScope;
import io.lazaret.store.sync.TableSync;
import io.lazaret.store.sync.TableSyncs;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a source's syncs from request to arrival, a step each round: floor, chunks, end marker, every target's sweep. */
public final class Syncing implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Syncing.class);

    private final Capture capture;
    private final TableSyncs syncs;
    private final Connection connection;
    private final Floors floors;
    private final Visibility visibility;
    private final RawTopic topic;
    private final ChunkReaders readers;
    private final LoadProbe load;
    private final Map<Long, FloorSetting> settings = new HashMap<>();
    private final Set<Long> announced = new HashSet<>();
    private boolean reading;

    public Syncing(Capture capture, Connection connection, Floors floors, Visibility visibility, KeyedHash readIds) {
        var throttle = new Throttle(capture.settings().sync().maxRate().toBytes());
        this.capture = capture;
        this.syncs = capture.stores().syncs();
        this.connection = connection;
        this.floors = floors;
        this.visibility = visibility;
        this.topic = new RawTopic(capture.writer());
        this.readers = new ChunkReaders(capture, readIds, throttle);
        this.load = new LoadProbe(capture, throttle);
    }

    /** Says whether any sync is under way, so that the next round should come soon. */
    public boolean tend(Map<TableName, CapturedTable> tables, Duration writeLatency, long changeCount)
            throws SQLException, ExecutionException, InterruptedException {
        load.observe(connection, reading, writeLatency, changeCount);
        readers.collect();
        readers.giveWay(connection);
        List<TableSync> open = syncs.open(capture.source());
        Set<Long> ids = open.stream().map(TableSync::id).collect(Collectors.toSet());
        announced.retainAll(ids);
        HeldTables held = open.isEmpty()
                ? new HeldTables(List.of())
                : capture.stores().changes().holding(capture.source());
        List<TableSync> active = open.stream()
                .filter(sync ->
                        sync.status() != TableSync.Status.SENT && !sync.paused() && tables.containsKey(sync.table()))
                .filter(sync -> sync.status() != TableSync.Status.WAITING
                        || held.about(sync.table()).isEmpty())
                .toList();
        settings.keySet().retainAll(active.stream().map(TableSync::id).collect(Collectors.toSet()));
        reading = false;
        for (TableSync sync : active) {
            CapturedTable table = requireNonNull(tables.get(sync.table()));
            if (sync.status() == TableSync.Status.WAITING) {
                // One after the other, so that no late READ of an earlier sync brings back what this one sweeps.
                if (open.stream()
                        .noneMatch(other ->
                                other.table().equals(sync.table()) && other.status() == TableSync.Status.READING)) {
                    setFloor(sync, table);
                }
            } else {
                read(sync, table);
            }
        }
        if (!reading) {
            readers.rest();
        }
        if (open.stream().anyMatch(sync -> sync.status() == TableSync.Status.SENT)) {
            noteArrivals(open);
        }
        return !active.isEmpty();
    }

    private void setFloor(TableSync sync, CapturedTable table) throws SQLException {
        if (sync.range() != null && !table.key().contains(sync.range().column())) {
            syncs.restart(capture.source(), sync, new SyncScope.Whole());
            return;
        }
        FloorSetting setting = settings.get(sync.id());
        // Seen the same before the marker and after it, the table had this very shape at the floor.
        if (setting == null || !setting.table().equals(table)) {
            setting = new FloorSetting(connection, table);
            settings.put(sync.id(), setting);
        }
        Optional<Floors.Floor> floor = setting.advance(connection, floors, visibility);
        if (floor.isPresent()) {
            begin(sync, table, floor.get());
        }
    }

    private void begin(TableSync sync, CapturedTable table, Floors.Floor floor) throws SQLException {
        List<ChunkPlanner.Stretch> plan;
        try {
            plan = new ChunkPlanner(
                            connection, capture.settings().sync().chunkSize().toBytes())
                    .plan(sync, table);
        } catch (SQLException e) {
            if (!TableReader.isBusyOrGone(e)) {
                throw e;
            }
            return;
        }
        // The sizes must be those of the files that the chunks will look for.
        if (!isAsSeen(table)) {
            return;
        }
        TableSchema shape = table.register(capture.stores().schemas(), capture.source(), table.name());
        capture.stores().shapes().see(capture.source(), shape, floor.version());
        if (capture.stores()
                .changes()
                .holding(capture.source())
                .about(table.name())
                .isPresent()) {
            return;
        }
        var start = new TableSync.Start(
                floor.version(),
                floor.at(),
                shape.version(),
                table.layout(),
                List.copyOf(capture.properties().targetsOf(capture.source(), table.name())));
        capture.stores().transaction().executeWithoutResult(status -> {
            if (syncs.begin(sync.id(), start)) {
                plan.forEach(stretch -> capture.stores().chunks().add(stretch.whole(), stretch.slotsPerChunk()));
            }
        });
    }

    private boolean isAsSeen(CapturedTable table) throws SQLException {
        return new Catalog(connection).table(table.catalog().oid()).equals(Optional.of(table.catalog()));
    }

    private void read(TableSync sync, CapturedTable table) {
        TableSchema schema = capture.stores()
                .schemas()
                .get(capture.source(), sync.table(), sync.requireStart().schemaVersion());
        if (!table.isStillAt(sync.requireStart().layout())
                || !schema.columns().equals(table.columns())
                || !schema.key().equals(table.key())) {
            syncs.restart(capture.source(), sync, sync.scope());
            return;
        }
        if (announced.add(sync.id())) {
            mark(sync, Marker.Kind.SYNC_STARTED);
        }
        if (sync.progress().slotsRead() < sync.progress().slotsTotal()) {
            reading = true;
            readers.feed(sync, table);
        } else {
            mark(sync, sync.scope() instanceof SyncScope.Shape ? Marker.Kind.RESHAPED : Marker.Kind.SYNC_ENDED);
            topic.awaitAcknowledged();
            syncs.markSent(sync.id());
        }
    }

    private void mark(TableSync sync, Marker.Kind kind) {
        TableSync.Start start = sync.requireStart();
        topic.sendToAll(new Marker(
                kind,
                capture.source(),
                sync.table(),
                start.schemaVersion(),
                start.floor(),
                start.floorAt(),
                sync.id(),
                sync.range()));
    }

    private void noteArrivals(List<TableSync> open) {
        capture.stores().transaction().executeWithoutResult(status -> {
            List<Long> arrived = syncs.endArrived(
                    capture.source(), capture.properties().targets().keySet());
            for (TableSync sync : open) {
                if (arrived.contains(sync.id()) && sync.isWhole()) {
                    syncs.replaceSentBefore(capture.source(), sync);

                    log.info(
                            "{}.{} is loaded: {}",
                            capture.source(),
                            sync.table(),
                            Counts.text(sync.progress().rows(), "row"));
                }
            }
        });
    }

    @Override
    public void close() throws SQLException {
        readers.close();
    }
}
