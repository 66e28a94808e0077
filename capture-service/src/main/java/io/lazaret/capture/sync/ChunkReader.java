package io.lazaret.capture.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.capture.catalog.CapturedTable;
import io.lazaret.capture.catalog.Catalog;
import io.lazaret.capture.catalog.CatalogTable;
import io.lazaret.capture.context.Capture;
import io.lazaret.capture.read.CopyLine;
import io.lazaret.capture.read.TableReader;
import io.lazaret.capture.stream.RawTopic;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Operation;
import io.lazaret.core.event.Origin;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.platform.crypto.KeyedHash;
import io.lazaret.platform.pg.Sql;
import io.lazaret.store.sync.Chunk;
import io.lazaret.store.sync.TableSync;
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** Reads one chunk at a time, publishes its rows as READs at the floor's version, and saves the progress. */
final class ChunkReader {
    /** Compression makes a table's text larger than its files, so a chunk may run over before it is halved. */
    private static final int OVERRUN = 4;

    private static final long SMALLEST_BUFFER = 1 << 20;
    private static final int ID_BYTES = 16;

    private final Capture capture;
    private final KeyedHash readIds;
    private final Throttle throttle;
    private final TableReader reader;
    private final RawTopic topic;

    ChunkReader(Capture capture, KeyedHash readIds, Throttle throttle) {
        this.capture = capture;
        this.readIds = readIds;
        this.throttle = throttle;
        this.reader = new TableReader(capture.settings().database());
        this.topic = new RawTopic(capture.writer());
    }

    /** A chunk that is not finished here is simply taken again. */
    void read(TableSync sync, CapturedTable table, Chunk chunk) throws SQLException {
        Optional<TableReader.Result> result;
        try {
            result = copy(sync, table, chunk);
        } finally {
            reader.unlock();
        }
        if (result.isPresent() && result.get() instanceof TableReader.Rows rows) {
            publish(sync.requireStart(), table, rows.lines());
            capture.stores()
                    .chunks()
                    .finish(capture.lease(), chunk, rows.lines().size(), rows.bytes());
            throttle.spend(rows.bytes());
        } else if (result.isPresent() && chunk.slots() > 1) {
            capture.stores().chunks().halve(chunk);
        }
    }

    private Optional<TableReader.Result> copy(TableSync sync, CapturedTable table, Chunk chunk) throws SQLException {
        Optional<String> leaf = table.catalog().leaves().stream()
                .filter(part -> part.oid() == chunk.partOid())
                .findFirst()
                .map(part -> "only " + Sql.name(part.name()));
        if (leaf.isEmpty()) {
            // The partition has left the table, and a sync of its own sweeps what was read of it.
            return Optional.of(new TableReader.Rows(List.of(), 0));
        }
        if (!reader.lock(leaf.get())) {
            return Optional.empty();
        }
        // Under the lock the catalog is sure: the name means the file and columns of the floor, or nothing is read.
        Optional<CatalogTable> now =
                new Catalog(reader.connection()).table(table.catalog().oid());
        if (!now.equals(Optional.of(table.catalog()))) {
            return Optional.empty();
        }
        String condition =
                chunk.condition() + (sync.range() == null ? "" : " and " + ChunkPlanner.condition(sync.range(), table));
        long buffer = Math.max(
                SMALLEST_BUFFER, OVERRUN * capture.settings().sync().chunkSize().toBytes());
        return Optional.of(reader.read(
                leaf.get(), table.columns().stream().map(Column::name).toList(), condition, buffer));
    }

    private void publish(TableSync.Start start, CapturedTable table, List<CopyLine> lines) throws SQLException {
        List<String> columns = table.columns().stream().map(Column::name).toList();
        String idPrefix = capture.eventIdPrefix(start.floor().position());
        // Every commit that these rows may show lies before this place.
        long readAt = Sql.query(
                        reader.connection(), "select pg_current_wal_insert_lsn() - '0/0'", row -> row.getLong(1))
                .get(0);
        var origin =
                new Origin(readAt, 0, start.floorAt(), capture.clock().instant().truncatedTo(ChronoUnit.MILLIS));
        for (CopyLine line : lines) {
            boolean fits = line.length() <= capture.maxRowBytes();
            Row row = fits ? line.row(columns) : line.row(columns, table.key()::contains);
            Row key = row.select(table.key());
            String id = idPrefix
                    + HexFormat.of().formatHex(readIds.of((idPrefix + key.text()).getBytes(UTF_8)), 0, ID_BYTES);
            topic.send(new Change(
                    id,
                    capture.source(),
                    table.name(),
                    start.schemaVersion(),
                    Operation.READ,
                    start.floor(),
                    key,
                    null,
                    fits ? row : null,
                    fits ? Change.Image.EXACT : Change.Image.TOO_LARGE,
                    origin,
                    null));
        }
        topic.awaitAcknowledged();
    }

    TableReader source() {
        return reader;
    }
}
