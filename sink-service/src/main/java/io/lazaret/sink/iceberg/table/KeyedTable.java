package io.lazaret.sink.iceberg.table;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.version.Version;
import io.lazaret.sink.iceberg.storage.Lake;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * An Iceberg table whose rows can be found and deleted by key. Changes to rows, columns and properties gather in a
 * draft, which every read sees, until it is sealed and published as one snapshot. One writer at a time may have a
 * draft. After a failure, {@link #follow} must come first.
 */
public final class KeyedTable implements Closeable {
    private final Lake lake;
    private final Segments segments;
    private final Map<String, String> properties = new HashMap<>();
    private BaseTable table;
    private Contents contents = Contents.NONE;
    private @Nullable Schema schema;
    private int lastColumnId;

    /** It knows no rows until it first follows the table. */
    public KeyedTable(Lake lake, BaseTable table, Path indexFolder) {
        this.lake = lake;
        this.table = table;
        this.segments = new Segments(indexFolder);
    }

    /** Gives up the draft, and catches up with whatever anybody has committed. */
    public void follow(BaseTable loaded) {
        table = loaded;
        schema = null;
        properties.clear();
        lastColumnId = table.operations().current().lastColumnId();
        lake.run(() -> {
            contents = contents.then(table);
            segments.follow(table, contents);
        });
    }

    public BaseTable table() {
        return table;
    }

    public Schema schema() {
        return schema != null ? schema : table.schema();
    }

    public int newColumnId() {
        return ++lastColumnId;
    }

    /** For a change that Iceberg makes without touching a file. */
    public void evolve(Schema next) {
        finishFile();
        schema = next;
    }

    /** Writes every row again, as {@code convert} turns it from the old schema into the next. */
    public void rewrite(Schema next, UnaryOperator<StructLike> convert) {
        Schema old = schema();
        evolve(next);
        segments.all().forEach(segment -> move(segment, old, convert));
    }

    private void move(Segment segment, Schema columns, UnaryOperator<StructLike> convert) {
        lake.run(() -> ParquetFiles.read(
                table, segment.file(), columns, segment::isLive, (row, position) -> add(convert.apply(row))));
        segment.deleteAll();
    }

    public @Nullable String property(String name) {
        return properties.getOrDefault(name, table.properties().get(name));
    }

    public void setProperty(String name, String value) {
        properties.put(name, value);
    }

    /** If so, no key needs looking for. */
    public boolean hasNoFiles() {
        return segments.isEmpty();
    }

    public List<Entry> find(String key) {
        return segments.find(key);
    }

    /**
     * Deletes the key's row for a change of this version. It returns false, and keeps the row, if that is newer: a
     * store that was restored takes for new what the table has long had.
     */
    public boolean makeWayFor(String key, Version version) {
        List<Entry> rows = find(key);
        for (Entry row : rows) {
            if (row.stamp().version().isAfter(version)) {
                return false;
            }
        }
        rows.forEach(Entry::delete);
        return true;
    }

    public void add(StructLike row) {
        try {
            segments.append(table, schema(), row);
        } catch (IOException e) {
            throw lake.explain(new UncheckedIOException(e));
        } catch (RuntimeException e) {
            throw lake.explain(e);
        }
    }

    /**
     * Hands over the live rows of every file in which one may pass the filter.
     *
     * @param names the columns that begin each row, which is valid only during the call
     */
    public void scan(List<String> names, Expression filter, BiConsumer<StructLike, Entry> rows) {
        finishFile();
        var evaluator = new InclusiveMetricsEvaluator(schema(), filter);
        Schema columns = withIdentity(names);
        Identity identity = Identity.in(columns);
        for (Segment segment : segments.all()) {
            if (evaluator.eval(segment.file())) {
                lake.run(() -> ParquetFiles.read(
                        table,
                        segment.file(),
                        columns,
                        segment::isLive,
                        (row, position) -> rows.accept(row, new Entry(segment, position, identity.stampOf(row)))));
            }
        }
    }

    /**
     * Writes each file anew that has a chosen row, live or deleted, and leaves those out.
     *
     * @param names as for {@link #scan}
     * @param leaving is told of the live ones
     */
    public void expunge(List<String> names, Predicate<StructLike> chosen, BiConsumer<StructLike, Entry> leaving) {
        finishFile();
        Schema columns = withIdentity(names);
        Identity identity = Identity.in(columns);
        for (Segment segment : segments.all()) {
            var found = new AtomicBoolean();
            lake.run(() -> ParquetFiles.read(table, segment.file(), columns, position -> true, (row, position) -> {
                if (chosen.test(row)) {
                    found.set(true);
                    if (segment.isLive(position)) {
                        var entry = new Entry(segment, position, identity.stampOf(row));
                        leaving.accept(row, entry);
                        entry.delete();
                    }
                }
            }));
            if (found.get()) {
                move(segment, schema(), row -> row);
            }
        }
    }

    private Schema withIdentity(List<String> names) {
        return Schemas.select(
                schema(),
                Stream.concat(names.stream(), Identity.COLUMNS.stream()).toList());
    }

    /** Reads these rows whole, at the cost of reading each of their files. A row is valid only during the call. */
    public void read(List<Entry> entries, Consumer<StructLike> rows) {
        var positions = new HashMap<Segment, RoaringBitmap>();
        entries.forEach(entry -> positions
                .computeIfAbsent(entry.segment(), unused -> new RoaringBitmap())
                .add(entry.position()));
        if (!positions.keySet().stream().allMatch(Segment::isWritten)) {
            finishFile();
        }
        positions.forEach((segment, wanted) -> lake.run(() -> ParquetFiles.read(
                table, segment.file(), schema(), wanted::contains, (row, position) -> rows.accept(row))));
    }

    /** Frees the memory of the data file that is being written. */
    public void finishFile() {
        lake.run(segments::finishFile);
    }

    /** Saves the draft and returns its location, or nothing if it changes nothing. */
    public @Nullable String seal(Map<String, String> summary) {
        finishFile();
        var draft = new Draft(
                Commits.lastDraftOf(table) + 1, schema, properties, summary, segments.drafted(), segments.deleting());
        boolean idle = schema == null
                && properties.isEmpty()
                && draft.added().isEmpty()
                && draft.deleted().isEmpty();
        return idle ? null : lake.reach(() -> draft.save(table));
    }

    /** Commits a sealed draft, this writer's or any other's, unless the table has it already. */
    public void publish(BaseTable loaded, String location) {
        lake.run(() -> {
            Draft draft = Draft.load(loaded, location);
            if (Commits.lastDraftOf(loaded) < draft.number()) {
                if (Contents.snapshotIdOf(loaded) != contents.snapshotId()) {
                    follow(loaded);
                }
                Commits.publish(loaded, contents, draft, placesOf(draft));
            }
            follow(loaded);
        });
        lake.leaveHint(table);
    }

    /** Where the rows that the draft deletes are now. Another engine may have compacted their files meanwhile. */
    private Map<String, RoaringBitmap> placesOf(Draft draft) throws IOException {
        Set<String> added = draft.added().stream().map(DataFile::location).collect(Collectors.toSet());
        Schema columns = Schemas.select(table.schema(), Identity.COLUMNS);
        Identity identity = Identity.in(columns);
        var places = new HashMap<String, RoaringBitmap>();
        for (Map.Entry<String, RoaringBitmap> file : draft.deleted().entrySet()) {
            String path = file.getKey();
            if (added.contains(path) || contents.dataFiles().containsKey(path)) {
                places.computeIfAbsent(path, unused -> new RoaringBitmap())
                        .or(RoaringBitmap.andNot(file.getValue(), contents.deletedIn(path)));
            } else {
                ParquetFiles.read(
                        table.io().newInputFile(path), columns, file.getValue()::contains, (row, position) -> {
                            String key = identity.keyOf(row);
                            for (Entry moved : key == null ? List.<Entry>of() : find(key)) {
                                if (moved.stamp().equals(identity.stampOf(row))) {
                                    places.computeIfAbsent(moved.segment().path(), unused -> new RoaringBitmap())
                                            .add(moved.position());
                                }
                            }
                        });
            }
        }
        places.values().removeIf(RoaringBitmap::isEmpty);
        return places;
    }

    /** One bounded round, between drafts. */
    public void compact() {
        replace(Compaction.of(contents));
    }

    private void replace(Compaction old) {
        if (old.isEmpty()) {
            return;
        }
        Map<String, Segment> byPath =
                segments.all().stream().collect(Collectors.toMap(Segment::path, segment -> segment));
        // In the order of their writing, which keeps neighbouring keys and versions together.
        old.dataFiles().stream()
                .sorted(Comparator.comparing(DataFile::dataSequenceNumber))
                .forEach(file -> move(requireNonNull(byPath.get(file.location())), schema(), row -> row));
        finishFile();
        lake.run(() -> Commits.replace(table, contents, old, segments.drafted()));
        follow(table);
        lake.leaveHint(table);
    }

    @Override
    public void close() {
        lake.run(segments::close);
    }
}
