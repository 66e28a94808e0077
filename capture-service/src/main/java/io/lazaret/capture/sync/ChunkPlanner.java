package io.lazaret.capture.sync;

import io.lazaret.capture.catalog.CapturedTable;
import io.lazaret.capture.catalog.CatalogTable;
import io.lazaret.capture.read.TableReader;
import io.lazaret.core.event.KeyRange;
import io.lazaret.platform.pg.Sql;
import io.lazaret.store.sync.Chunk;
import io.lazaret.store.sync.SyncScope;
import io.lazaret.store.sync.TableSync;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Cuts a table into stretches of its files. A row that does not change after the floor stays in its place until the
 * file is rewritten, and one that does is decided by the stream. So chunks need no order of keys, and read the disk in sequence.
 */
record ChunkPlanner(Connection connection, long chunkBytes) {

    /** A stretch, and how long its chunks are. */
    record Stretch(Chunk whole, long slotsPerChunk) {}

    private record Size(long pages, long bytes) {}

    List<Stretch> plan(TableSync sync, CapturedTable table) throws SQLException {
        var stretches = new ArrayList<Stretch>();
        if (sync.scope() instanceof SyncScope.Shape) {
            return stretches;
        }
        for (CatalogTable.Part leaf : table.catalog().leaves()) {
            Size size = Sql.query(
                            connection,
                            "select pg_relation_size(oid) / current_setting('block_size')::int, pg_table_size(oid) from (select ?::oid) t (oid)",
                            row -> new Size(row.getLong(1), row.getLong(2)),
                            leaf.oid())
                    .get(0);
            if (size.pages() == 0) {
                continue;
            }
            long step = Math.max(1, chunkBytes / Math.max(1, size.bytes() / size.pages())) * Chunk.SLOTS_PER_PAGE;
            long end = size.pages() * Chunk.SLOTS_PER_PAGE;
            Optional<List<Long>> occupied =
                    sync.range() == null ? Optional.empty() : chunksWithin(leaf, condition(sync.range(), table), step);
            if (occupied.isEmpty()) {
                stretches.add(new Stretch(new Chunk(sync.id(), leaf.oid(), 0, end), step));
            } else {
                occupied.get()
                        .forEach(number -> stretches.add(new Stretch(
                                new Chunk(sync.id(), leaf.oid(), number * step, (number + 1) * step), step)));
            }
        }
        return stretches;
    }

    /** Empty for a range too wide to tell quickly, which is then looked for in every chunk. */
    private Optional<List<Long>> chunksWithin(CatalogTable.Part leaf, String condition, long step) throws SQLException {
        connection.setAutoCommit(false);
        try {
            Sql.execute(
                    connection,
                    "set local row_security = off; set local constraint_exclusion = on; set local statement_timeout = '1s'");
            return Optional.of(Sql.query(
                    connection,
                    "select distinct (ctid::text::point)[0]::bigint / %d from only %s where %s"
                            .formatted(step / Chunk.SLOTS_PER_PAGE, Sql.name(leaf.name()), condition),
                    row -> row.getLong(1)));
        } catch (SQLException e) {
            if (!TableReader.isBusyOrGone(e)) {
                throw e;
            }
            return Optional.empty();
        } finally {
            connection.rollback();
            connection.setAutoCommit(true);
        }
    }

    /** Text is compared by its bytes, as the targets do when they sweep. */
    static String condition(KeyRange range, CapturedTable table) {
        boolean text = table.columns().stream()
                .anyMatch(column -> column.name().equals(range.column()) && KeyRange.isText(column));
        return "%s%s between %s and %s"
                .formatted(
                        Sql.name(range.column()),
                        text ? "::text collate \"C\"" : "",
                        Sql.literal(range.from()),
                        Sql.literal(range.to()));
    }
}
