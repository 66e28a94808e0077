package io.lazaret.sink.iceberg.table;

import static io.lazaret.sink.iceberg.types.Columns.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.platform.config.IcebergProperties;
import io.lazaret.sink.iceberg.storage.Lake;
import io.lazaret.sink.iceberg.types.Columns;
import io.lazaret.sink.iceberg.types.RowForm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.data.IcebergGenerics;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes a table in a folder, and reads it with Iceberg's own reader. */
class KeyedTableTest {
    private static final TableName NAME = new TableName("shop", "orders");
    private static final Columns COLUMNS = new Columns(name -> false);

    @TempDir
    private Path folder;

    private Lake lake;
    private KeyedTable one;
    private KeyedTable other;
    private long position;

    @BeforeEach
    void createTable() {
        String warehouse = folder.resolve("lake").toString();
        lake = new Lake(
                new IcebergProperties(warehouse, null, null, Duration.ofSeconds(1), Duration.ofHours(1), List.of()),
                () -> {
                    var catalog = new OneTableCatalog();
                    catalog.initialize("lake", Map.of());
                    return catalog;
                });
        lake.create(
                NAME,
                COLUMNS.schemaOf(List.of(
                        column("v", "integer"), column(Identity.KEY, "text"), column(Identity.VERSION, "bytea"))),
                Map.of());
        one = new KeyedTable(lake, load(), folder.resolve("indexes"));
        other = new KeyedTable(lake, load(), folder.resolve("indexes"));
        one.follow(load());
    }

    @AfterEach
    void close() {
        one.close();
        other.close();
    }

    @Test
    void twoWritersWhoGiveUpDraftsAndFinishEachOthersKeepOneRowForEachKey() throws IOException {
        var dice = new Random(7);
        Map<String, String> committed = new HashMap<>();
        for (int turn = 0; turn < 24; turn++) {
            KeyedTable writer = dice.nextBoolean() ? one : other;
            writer.follow(load());
            var drafted = new HashMap<>(committed);
            for (int change = 0; change < 400; change++) {
                String key = "k" + dice.nextInt(2500);
                assertThat(writer.find(key)).hasSize(drafted.containsKey(key) ? 1 : 0);
                String value = dice.nextInt(5) == 0 ? null : "" + dice.nextInt();
                put(writer, key, "integer", value);
                drafted.compute(key, (unused, old) -> value);
            }
            if (dice.nextInt(6) > 0) {
                String draft = writer.seal(Map.of());
                KeyedTable publisher = dice.nextInt(4) == 0 ? other : writer;
                publisher.publish(load(), draft);
                long snapshot = load().currentSnapshot().snapshotId();
                writer.publish(load(), draft);
                assertThat(load().currentSnapshot().snapshotId())
                        .as("a draft is published once")
                        .isEqualTo(snapshot);
                writer.compact();
                committed = drafted;
            }
        }
        assertThat(rows()).isEqualTo(committed);
        assertThat(load().snapshots()).anyMatch(snapshot -> snapshot.operation().equals("replace"));

        var cleaning = new Cleaning(lake, load());
        one.follow(load());
        other.follow(load());
        cleaning.expire(Instant.now().plusSeconds(1), 1);
        cleaning.removeOrphans(Instant.now(), () -> {});
        Contents contents = Contents.NONE.then(load());
        assertThat(load().snapshots()).hasSize(1);
        assertThat(contents.dataFiles()).hasSizeLessThan(8);
        assertThat(contents.deleteFiles()).hasSizeLessThan(8);
        assertThat(dataFolder())
                .hasSize(contents.dataFiles().size() + contents.deleteFiles().size());
        assertThat(rows()).isEqualTo(committed);
    }

    @Test
    void aDraftStillDeletesRowsThatWereCompactedAfterItWasSealed() throws IOException {
        IntStream.range(0, 8).forEach(file -> {
            put(one, "a" + file, "integer", "1");
            put(one, "b" + file, "integer", "1");
            commit(one);
        });
        put(one, "a3", "integer", "2");
        put(one, "b4", "integer", null);
        String draft = one.seal(Map.of());

        other.follow(load());
        other.compact();
        assertThat(Contents.NONE.then(load()).dataFiles()).hasSize(1);
        one.publish(load(), draft);

        assertThat(rows()).hasSize(15).containsEntry("a3", "2").doesNotContainKey("b4");
    }

    @Test
    void aRollbackByHandBringsItsRowsBackIntoTheIndex() throws IOException {
        put(one, "a", "integer", "1");
        put(one, "b", "integer", "1");
        commit(one);
        long first = load().currentSnapshot().snapshotId();
        for (String value : List.of("2", "3")) {
            put(one, "a", "integer", value);
            commit(one);
        }

        load().manageSnapshots().rollbackTo(first).commit();
        one.follow(load());
        put(one, "a", "integer", "4");
        commit(one);

        assertThat(rows()).isEqualTo(Map.of("a", "4", "b", "1"));
    }

    @Test
    void aColumnIsWidenedInPlaceGoesToTextForAnotherTypeAndComesBack() throws IOException {
        put(one, "a", "integer", "1");
        commit(one);
        put(one, "b", "bigint", "9007199254740993");
        commit(one);
        assertThat(load().schema().findField(1).type()).hasToString("long");

        put(one, "c", "integer", "3");
        put(one, "d", "date", "2027-01-04");
        COLUMNS.restore(one, List.of(column("v", "date")));
        commit(one);
        assertThat(load().schema().findType("v")).hasToString("string");
        assertThat(rows()).isEqualTo(Map.of("a", "1", "b", "9007199254740993", "c", "3", "d", "2027-01-04"));

        List.of("a", "b", "c").forEach(key -> put(one, key, "date", null));
        COLUMNS.restore(one, List.of(column("v", "date")));
        commit(one);
        assertThat(load().schema().findType("v")).hasToString("date");
        assertThat(rows()).isEqualTo(Map.of("d", "2027-01-04"));
    }

    @Test
    void anOlderChangeNeverMakesWayOverANewerRow() {
        put(one, "a", "integer", "1");

        assertThat(one.makeWayFor("a", Version.ORIGIN)).isFalse();
        assertThat(one.find("a")).hasSize(1);
    }

    @Test
    void aTableThatWasPartitionedByHandIsRefused() {
        load().updateSpec().addField("v").commit();

        assertThatThrownBy(() -> one.follow(load())).hasMessageContaining("partitions");
    }

    /** No value deletes the row. */
    private void put(KeyedTable table, String key, String type, String value) {
        List<Column> columns = List.of(column("v", type));
        var version = new Version(1, ++position, 0, 0);
        COLUMNS.fit(table, columns);
        assertThat(table.makeWayFor(key, version)).isTrue();
        if (value != null) {
            Cells cells = new RowForm(columns, table.schema()).cellsOf(new Row(List.of("v"), new String[] {value}));
            cells.set(1, key);
            cells.set(2, Stamp.cellOf(version));
            table.add(cells);
        }
    }

    private void commit(KeyedTable table) {
        table.publish(load(), table.seal(Map.of()));
    }

    private BaseTable load() {
        return lake.find(NAME).orElseThrow();
    }

    private List<Path> dataFolder() throws IOException {
        try (var files = Files.list(folder.resolve("lake/shop/orders/data"))) {
            return files.toList();
        }
    }

    private Map<String, String> rows() throws IOException {
        var rows = new HashMap<String, String>();
        try (var records = IcebergGenerics.read(load()).build()) {
            records.forEach(record -> assertThat(
                            rows.put((String) record.getField(Identity.KEY), "" + record.getField("v")))
                    .as("a second row of one key")
                    .isNull());
        }
        return rows;
    }
}
