package io.lazaret.system.sink;

import io.lazaret.core.event.Barrier;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Operation;
import io.lazaret.core.event.Origin;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.core.wire.Wire;
import io.lazaret.platform.kafka.TopicWriter;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.store.schema.SchemaRegistry;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import java.time.Instant;
import java.util.ArrayList;
import java.util.UUID;
import java.util.stream.Stream;

/** Plays capture and validation: writes one source's valid topic. */
final class Feed implements AutoCloseable {

    private final String source;
    private final SchemaRegistry schemas;
    private final TopicWriter topic;
    private final TestDatabase target;
    private long position;

    Feed(TestLazaret lazaret, String source, TestDatabase target) {
        this.source = source;
        this.target = target;
        this.schemas = lazaret.bean(SchemaRegistry.class);
        Topics topics = lazaret.bean(Topics.class);
        this.topic = topics.writer(topics.valid(source));
    }

    /** Columns are written {@code name type}, and those of the key begin with a star. A question mark allows a key NULL. */
    TableSchema shape(String table, String... columns) {
        var parsed = new ArrayList<Column>();
        var key = new ArrayList<String>();
        for (String column : columns) {
            String[] parts = column.replaceFirst("^[*?]", "").split(" ", 2);
            parsed.add(new Column(parts[0], parts[1], parts[1], !column.startsWith("*")));
            if (column.startsWith("*") || column.startsWith("?")) {
                key.add(parts[0]);
            }
        }
        return schemas.register(source, new TableName("public", table), parsed, key);
    }

    /** Each transaction commits a second after the one before. */
    static Instant timeOf(Version version) {
        return Instant.ofEpochSecond(version.position());
    }

    Version next() {
        return new Version(1, ++position, 0, 0);
    }

    Change change(TableSchema shape, Operation operation, Version version, String... values) {
        var row = new Row(shape.columnNames(), values);
        return new Change(
                UUID.randomUUID().toString(),
                source,
                shape.table(),
                shape.version(),
                operation,
                version,
                row.select(shape.key()),
                null,
                operation == Operation.DELETE ? null : row,
                Change.Image.EXACT,
                new Origin(0, 0, timeOf(version), Instant.EPOCH),
                null);
    }

    Change insert(TableSchema shape, String... values) {
        return send(change(shape, Operation.CREATE, next(), values));
    }

    Change update(TableSchema shape, String... values) {
        return send(change(shape, Operation.UPDATE, next(), values));
    }

    void delete(TableSchema shape, String... values) {
        send(change(shape, Operation.DELETE, next(), values));
    }

    Change withhold(TableSchema shape, String... values) {
        Change change = change(shape, Operation.UPDATE, next(), values);
        topic.send(Wire.recordKey(change), Wire.encode(change.withheld()));
        return change;
    }

    <M extends Message> M send(M message) {
        topic.send(Wire.recordKey(message), Wire.encode(message));
        return message;
    }

    /** A whole sync that reads these rows, each with its values joined by {@code |}. */
    void sync(TableSchema shape, String... rows) {
        Version floor = next();
        topic.sendToAll(Wire.encode(new Marker(
                Marker.Kind.SYNC_STARTED,
                source,
                shape.table(),
                shape.version(),
                floor,
                timeOf(floor),
                position,
                null)));
        Stream.of(rows).forEach(row -> send(change(shape, Operation.READ, floor, row.split("\\|", -1))));
        topic.sendToAll(Wire.encode(new Marker(
                Marker.Kind.SYNC_ENDED, source, shape.table(), shape.version(), floor, timeOf(floor), position, null)));
    }

    Marker truncate(TableSchema shape) {
        Version floor = next();
        var marker = new Marker(
                Marker.Kind.TRUNCATED, source, shape.table(), shape.version(), floor, timeOf(floor), 0, null);
        topic.sendToAll(Wire.encode(marker));
        return marker;
    }

    Instant barrier() {
        Version version = next();
        Instant through = Instant.ofEpochSecond(position);
        topic.sendToAll(Wire.encode(new Barrier(source, version, through)));
        topic.awaitAcknowledged();
        return through;
    }

    /** Returns once the target says that it is complete. */
    void drain() {
        target.awaitValue(
                "select extract(epoch from complete_through)::bigint from lazaret.freshness where source = '%s'"
                        .formatted(source),
                "" + barrier().getEpochSecond());
    }

    @Override
    public void close() {
        topic.close();
    }
}
