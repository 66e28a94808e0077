package io.lazaret.sink.iceberg.table;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.util.PropertyUtil;
import org.roaringbitmap.RoaringBitmap;

/**
 * Makes snapshots, each by one compare-and-set on the very contents that it was worked out for. Iceberg's own retry
 * would carry positions over to other contents, and its clean-up would act on a commit of unknown outcome.
 */
final class Commits {
    private static final String LAST_DRAFT = "lazaret.draft";

    private Commits() {}

    static long lastDraftOf(Table table) {
        return PropertyUtil.propertyAsLong(table.properties(), LAST_DRAFT, 0);
    }

    /** A file that has no live row left is removed, or never added. */
    static void publish(BaseTable table, Contents contents, Draft draft, Map<String, RoaringBitmap> deleted)
            throws IOException {
        var transaction = (BaseTransaction) table.newTransaction();
        TableOperations staging = ((HasTableOperations) transaction.table()).operations();
        var properties = new HashMap<>(draft.properties());
        properties.put(LAST_DRAFT, Long.toString(draft.number()));
        TableMetadata metadata =
                draft.schema() == null ? staging.current() : staging.current().updateSchema(draft.schema());
        staging.commit(
                staging.current(),
                TableMetadata.buildFrom(metadata).setProperties(properties).build());

        RowDelta delta = transaction.newRowDelta();
        draft.summary().forEach(delta::set);
        var positions = new HashMap<>(deleted);
        for (DataFile file : draft.added()) {
            if (!empties(positions, file, file.recordCount())) {
                delta.addRows(file);
            }
        }
        for (DataFile file : contents.dataFiles().values()) {
            if (empties(positions, file, contents.rowsIn(file))) {
                delta.removeRows(file);
            }
        }
        if (!positions.isEmpty()) {
            delta.addDeletes(ParquetFiles.writeDeletes(table, positions));
        }
        if (table.currentSnapshot() != null) {
            delta.validateFromSnapshot(contents.snapshotId());
        }
        delta.commit();
        swap(transaction);
    }

    /** If so, the file's positions are taken out. */
    private static boolean empties(Map<String, RoaringBitmap> positions, DataFile file, long liveRows) {
        RoaringBitmap rows = positions.get(file.location());
        return rows != null && rows.getLongCardinality() == liveRows && positions.remove(file.location(), rows);
    }

    /** Changes no row. The delete files become one, without the positions in data files that are gone. */
    static void replace(BaseTable table, Contents contents, Compaction old, List<DataFile> added) throws IOException {
        var transaction = (BaseTransaction) table.newTransaction();
        RewriteFiles rewrite = transaction.newRewrite().validateFromSnapshot(contents.snapshotId());
        var staying = new HashMap<>(contents.dataFiles());
        for (DataFile file : old.dataFiles()) {
            rewrite.deleteFile(file);
            staying.remove(file.location());
        }
        added.forEach(rewrite::addFile);
        var positions = new HashMap<String, RoaringBitmap>();
        for (Contents.Deletes deletes : old.deleteFiles()) {
            rewrite.deleteFile(deletes.file());
            deletes.positions().forEach((path, rows) -> {
                if (staying.containsKey(path)) {
                    positions
                            .computeIfAbsent(path, unused -> new RoaringBitmap())
                            .or(rows);
                }
            });
        }
        if (!positions.isEmpty()) {
            rewrite.addFile(ParquetFiles.writeDeletes(table, positions));
        }
        rewrite.commit();
        swap(transaction);
    }

    private static void swap(BaseTransaction transaction) {
        transaction.underlyingOps().commit(transaction.startMetadata(), transaction.currentMetadata());
    }
}
