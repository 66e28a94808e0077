package io.lazaret.sink.iceberg.table;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.parquet.Parquet;
import org.roaringbitmap.RoaringBitmap;

/** Reads and writes a table's data and position delete files. */
final class ParquetFiles {
    private ParquetFiles() {}

    /** What the name of every file that Lazaret writes for this table begins with, and no other file's. */
    static String prefixOf(Table table) {
        return "lz-" + table.uuid().toString().substring(0, 13) + "-";
    }

    static String newLocation(Table table, String ending) {
        return "%s/data/%s%s%s".formatted(table.location(), prefixOf(table), UUID.randomUUID(), ending);
    }

    static DataWriter<StructLike> newWriter(Table table, Schema schema, String location) throws IOException {
        return Parquet.writeData(table.io().newOutputFile(location))
                .withSpec(table.spec())
                .setAll(table.properties())
                .schema(schema)
                .metricsConfig(MetricsConfig.from(table.properties(), schema, null))
                .createWriterFunc(InternalWriter::createWriter)
                .build();
    }

    static void read(
            Table table, ContentFile<?> file, Schema columns, IntPredicate wanted, ObjIntConsumer<StructLike> rows)
            throws IOException {
        if (file.format() != FileFormat.PARQUET) {
            throw Contents.altered(table, "a file that is not Parquet");
        }
        read(table.io().newInputFile(file.location(), file.fileSizeInBytes()), columns, wanted, rows);
    }

    /** Each row, with its position, is valid only during the call. */
    static void read(InputFile file, Schema columns, IntPredicate wanted, ObjIntConsumer<StructLike> rows)
            throws IOException {
        try (CloseableIterable<StructLike> reader = Parquet.read(file)
                .project(columns)
                .createReaderFunc(stored -> InternalReader.create(columns, stored))
                .reuseContainers()
                .build()) {
            int position = 0;
            for (StructLike row : reader) {
                if (wanted.test(position)) {
                    rows.accept(row, position);
                }
                position++;
            }
        }
    }

    /** Takes positions by the location of their data file. */
    static DeleteFile writeDeletes(Table table, Map<String, RoaringBitmap> positions) throws IOException {
        PositionDeleteWriter<Void> writer = Parquet.writeDeletes(
                        table.io().newOutputFile(newLocation(table, "-deletes.parquet")))
                .withSpec(table.spec())
                .setAll(table.properties())
                .metricsConfig(MetricsConfig.forPositionDelete())
                .buildPositionWriter();
        try (writer) {
            PositionDelete<Void> delete = PositionDelete.create();
            new TreeMap<>(positions)
                    .forEach((path, rows) -> rows.forEach((int row) -> writer.write(delete.set(path, row))));
        }
        return writer.toDeleteFile();
    }

    static Map<String, RoaringBitmap> readDeletes(Table table, DeleteFile file) throws IOException {
        var positions = new HashMap<String, RoaringBitmap>();
        read(
                table,
                file,
                DeleteSchemaUtil.pathPosSchema(),
                position -> true,
                (row, position) -> positions
                        .computeIfAbsent(row.get(0, String.class), path -> new RoaringBitmap())
                        .add(Math.toIntExact(row.get(1, Long.class))));
        positions.values().forEach(RoaringBitmap::runOptimize);
        return positions;
    }
}
