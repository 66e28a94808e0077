package io.lazaret.sink.iceberg.table;

import io.lazaret.core.error.LazaretException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.roaringbitmap.RoaringBitmap;

/** The files of one snapshot, and the rows that it deletes in each. It never changes. */
public final class Contents {
    public static final Contents NONE = new Contents(-1);

    /** A delete file, with its positions by the location of their data file. */
    record Deletes(DeleteFile file, Map<String, RoaringBitmap> positions) {}

    private final long snapshotId;
    private final Map<String, List<ContentFile<?>>> manifests = new HashMap<>();
    private final Map<String, DataFile> dataFiles = new LinkedHashMap<>();
    private final Map<String, Deletes> deleteFiles = new HashMap<>();
    private final Map<String, RoaringBitmap> deleted = new HashMap<>();

    private Contents(long snapshotId) {
        this.snapshotId = snapshotId;
    }

    static long snapshotIdOf(Table table) {
        return table.currentSnapshot() == null
                ? NONE.snapshotId
                : table.currentSnapshot().snapshotId();
    }

    static LazaretException altered(Table table, String what) {
        return LazaretException.conflict(
                "TABLE_ALTERED",
                "Somebody has given the Iceberg table %s %s, which Lazaret cannot keep up. Its source's records wait in Kafka. Undo that, or drop the table and sync it."
                        .formatted(table.name(), what));
    }

    /** The table's current contents, for which only the files that are new since these are read. */
    public Contents then(BaseTable table) throws IOException {
        if (table.spec().isPartitioned() || table.operations().current().formatVersion() != 2) {
            throw altered(table, "partitions or another format version");
        }
        Snapshot snapshot = table.currentSnapshot();
        if (snapshot == null || snapshot.snapshotId() == snapshotId) {
            return snapshot == null ? NONE : this;
        }
        var next = new Contents(snapshot.snapshotId());
        for (ManifestFile manifest : snapshot.allManifests(table.io())) {
            List<ContentFile<?>> files = manifests.get(manifest.path());
            files = files != null ? files : filesIn(table, manifest);
            next.manifests.put(manifest.path(), files);
            for (ContentFile<?> file : files) {
                if (file.content() == FileContent.DATA) {
                    next.dataFiles.put(file.location(), (DataFile) file);
                } else {
                    next.add(deletesOf(table, (DeleteFile) file));
                }
            }
        }
        return next;
    }

    static List<ContentFile<?>> filesIn(Table table, ManifestFile manifest) throws IOException {
        var files = new ArrayList<ContentFile<?>>();
        try (ManifestReader<? extends ContentFile<?>> reader = manifest.content() == ManifestContent.DATA
                ? ManifestFiles.read(manifest, table.io(), table.specs())
                : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
            reader.forEach(files::add);
        }
        return files;
    }

    private Deletes deletesOf(Table table, DeleteFile file) throws IOException {
        if (file.content() != FileContent.POSITION_DELETES) {
            throw altered(table, "equality deletes");
        }
        Deletes known = deleteFiles.get(file.location());
        return new Deletes(file, known != null ? known.positions() : ParquetFiles.readDeletes(table, file));
    }

    private void add(Deletes deletes) {
        deleteFiles.put(deletes.file().location(), deletes);
        deletes.positions()
                .forEach((path, rows) -> deleted.computeIfAbsent(path, unused -> new RoaringBitmap())
                        .or(rows));
    }

    long snapshotId() {
        return snapshotId;
    }

    /** By location. */
    Map<String, DataFile> dataFiles() {
        return dataFiles;
    }

    Collection<Deletes> deleteFiles() {
        return deleteFiles.values();
    }

    RoaringBitmap deletedIn(String path) {
        return deleted.getOrDefault(path, new RoaringBitmap());
    }

    long rowsIn(DataFile file) {
        return file.recordCount() - deletedIn(file.location()).getLongCardinality();
    }

    /** Hands over the live rows of every file in which one may pass the filter. A row is valid only during the call. */
    public void scan(Table table, Schema columns, Expression filter, Consumer<StructLike> rows) throws IOException {
        var evaluator = new InclusiveMetricsEvaluator(table.schema(), filter);
        for (DataFile file : dataFiles.values()) {
            if (evaluator.eval(file)) {
                RoaringBitmap gone = deletedIn(file.location());
                ParquetFiles.read(
                        table,
                        file,
                        columns,
                        position -> !gone.contains(position),
                        (row, position) -> rows.accept(row));
            }
        }
    }
}
