package io.lazaret.sink.iceberg.table;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.DataWriter;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A table's data files, committed and drafted, with the index of their rows. All of it can be read back from them. */
final class Segments implements Closeable {
    private static final long FILE_BYTES = 256 << 20;
    private static final int ROWS_BETWEEN_WEIGHINGS = 1024;

    private record Writing(Segment segment, DataWriter<StructLike> writer, Identity identity) {}

    private final KeyIndex index;
    private final Map<String, Segment> byPath = new LinkedHashMap<>();
    private final List<DataFile> drafted = new ArrayList<>();
    private @Nullable Writing writing;

    Segments(Path indexFolder) {
        index = new KeyIndex(indexFolder);
    }

    /** Forgets whatever is not in these contents, and indexes the files that are new in them. */
    void follow(Table table, Contents contents) throws IOException {
        abandonFile();
        drafted.clear();
        for (Segment segment : all()) {
            RoaringBitmap deleted = contents.deletedIn(segment.path());
            // A rollback revives rows whose entries may have been overwritten.
            if (contents.dataFiles().containsKey(segment.path()) && deleted.contains(segment.deleted())) {
                segment.committed(deleted);
            } else {
                index.forget(segment);
                byPath.remove(segment.path());
            }
        }
        List<DataFile> unknown = contents.dataFiles().values().stream()
                .filter(file -> !byPath.containsKey(file.location()))
                .toList();
        index.makeRoom(unknown.stream().mapToLong(contents::rowsIn).sum());
        for (DataFile file : unknown) {
            learn(table, file, contents.deletedIn(file.location()));
        }
    }

    private void learn(Table table, DataFile file, RoaringBitmap deleted) throws IOException {
        Schema columns = Schemas.select(table.schema(), Identity.COLUMNS);
        Identity identity = Identity.in(columns);
        Segment segment = index.enrol(file.location());
        segment.written(file);
        segment.committed(deleted);
        try {
            ParquetFiles.read(
                    table, file, columns, segment::isLive, (row, position) -> note(identity, row, segment, position));
            byPath.put(segment.path(), segment);
        } finally {
            if (!byPath.containsKey(segment.path())) {
                index.forget(segment);
            }
        }
    }

    private void note(Identity identity, StructLike row, Segment segment, int position) {
        String key = identity.keyOf(row);
        try {
            if (key != null) {
                index.add(key, segment, position, identity.stampOf(row));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<Entry> find(String key) {
        return index.find(key);
    }

    /** The schema must stay the same until the file is finished. */
    void append(Table table, Schema schema, StructLike row) throws IOException {
        if (writing == null) {
            String location = ParquetFiles.newLocation(table, ".parquet");
            writing = new Writing(
                    index.enrol(location), ParquetFiles.newWriter(table, schema, location), Identity.in(schema));
            byPath.put(location, writing.segment());
        }
        int position = writing.segment().append();
        writing.writer().write(row);
        note(writing.identity(), row, writing.segment(), position);
        if (position % ROWS_BETWEEN_WEIGHINGS == 0 && writing.writer().length() >= FILE_BYTES) {
            finishFile();
        }
    }

    void finishFile() throws IOException {
        Writing last = writing;
        if (last != null) {
            writing = null;
            last.writer().close();
            last.segment().written(last.writer().toDataFile());
            drafted.add(last.segment().file());
        }
    }

    private void abandonFile() {
        try {
            finishFile();
        } catch (IOException | RuntimeException e) {
            // It was only closed to free what it holds, and is an orphan either way.
        }
    }

    List<Segment> all() {
        return List.copyOf(byPath.values());
    }

    boolean isEmpty() {
        return byPath.isEmpty();
    }

    /** The draft's finished files. */
    List<DataFile> drafted() {
        return List.copyOf(drafted);
    }

    /** The draft's deletions, by the location of their data file. */
    Map<String, RoaringBitmap> deleting() {
        var positions = new HashMap<String, RoaringBitmap>();
        for (Segment segment : byPath.values()) {
            if (!segment.deleting().isEmpty()) {
                positions.put(segment.path(), segment.deleting());
            }
        }
        return positions;
    }

    @Override
    public void close() throws IOException {
        abandonFile();
        index.close();
    }
}
