package io.lazaret.core.wire;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Barrier;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.CsvLayout;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Hold;
import io.lazaret.core.event.KeyRange;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Operation;
import io.lazaret.core.event.Origin;
import io.lazaret.core.event.Provenance;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns topic records into messages. The format fixes the order of the fields, so it compares bytes where a general
 * parser would look names up. One thread uses one reader, which shares what neighbouring records repeat.
 */
public final class MessageReader {
    private static final Kind[] KINDS = Kind.values();

    private record Table(TableName name, int schemaVersion) {}

    private record Batch(String id, String uri, @Nullable String checksum) {}

    private final Repeated<String> sources =
            new Repeated<>(json -> json.field(Field.SOURCE_ID).string());
    private final Repeated<TableName> tables =
            new Repeated<>(json -> TableName.parse(json.field(Field.TABLE_ID).string()));
    private final Repeated<Operation> operations =
            new Repeated<>(json -> Operation.valueOf(json.field(Field.OPERATION).string()));
    private final Repeated<Instant> sourceTimes = new Repeated<>(json -> Instant.parse(json.string()));
    private final Repeated<Instant> ownTimes = new Repeated<>(json -> Instant.parse(json.string()));
    private final Repeated<CsvLayout> layouts = new Repeated<>(MessageReader::csv);
    private final Repeated<Batch> batches = new Repeated<>(json -> new Batch(
            json.field(Field.BATCH).string(),
            json.field(Field.BATCH_URI).string(),
            json.field(Field.CHECKSUM).stringOrNull()));
    private final RowReader keys = new RowReader();
    private final RowReader rows = new RowReader();

    public Message read(byte[] bytes) {
        try {
            var json = new JsonIn(bytes);
            Kind kind = kind(json);
            String source = sources.read(json);
            Message message = switch (kind) {
                case CHANGE -> change(json, head(json, source));
                case EVENT -> event(json, source);
                case RAW_EVENT -> rawEvent(json, source);
                case HOLD -> hold(json, source);
                case BARRIER ->
                    new Barrier(source, version(json), sourceTimes.read(json.field(Field.SOURCE_COMMIT_TIME)));
                case MARKER -> marker(json, source);
            };
            json.expect('}');
            return message;
        } catch (RuntimeException e) {
            throw unreadable();
        }
    }

    /** Reads no further than a change's head. Null for every other kind of record. */
    public @Nullable ChangeHead head(byte[] bytes) {
        try {
            var json = new JsonIn(bytes);
            return json.skip(Kind.CHANGE.opening) ? head(json, sources.read(json)) : null;
        } catch (RuntimeException e) {
            throw unreadable();
        }
    }

    /** Reads the two ends of a raw record, and none of its payload. Null for a barrier. */
    public @Nullable Stamp stamp(byte[] bytes) {
        try {
            var json = new JsonIn(bytes);
            Kind kind = kind(json);
            String source = sources.read(json);
            return switch (kind) {
                case CHANGE ->
                    new Stamp(tables.read(json), sourceTimes.read(json.lastField(Field.SOURCE_COMMIT_TIME)), null);
                case RAW_EVENT, EVENT -> {
                    Provenance provenance = provenance(json);
                    yield new Stamp(TableName.ofStream(source), provenance.receivedAt(), provenance);
                }
                case MARKER, HOLD -> new Stamp(tables.read(json), null, null);
                case BARRIER -> null;
            };
        } catch (RuntimeException e) {
            throw unreadable();
        }
    }

    private static Kind kind(JsonIn json) {
        for (Kind kind : KINDS) {
            if (json.skip(kind.opening)) {
                return kind;
            }
        }
        throw unreadable();
    }

    private ChangeHead head(JsonIn json, String source) {
        Table table = table(json);
        return new ChangeHead(
                source,
                table.name(),
                table.schemaVersion(),
                version(json),
                operations.read(json),
                json.has(Field.IMAGE) ? Change.Image.valueOf(json.string()) : Change.Image.EXACT,
                ownTimes.read(json.field(Field.CAPTURED_AT)));
    }

    private Change change(JsonIn json, ChangeHead head) {
        return new Change(
                json.field(Field.EVENT_ID).string(),
                head.source(),
                head.table(),
                head.schemaVersion(),
                head.operation(),
                head.version(),
                keys.read(json.field(Field.PRIMARY_KEY)),
                json.field(Field.BEFORE).skip(JsonOut.NULL) ? null : rows.read(json),
                json.field(Field.AFTER).skip(JsonOut.NULL) ? null : rows.read(json),
                head.image(),
                origin(json, head.capturedAt()),
                onlyTarget(json));
    }

    private Origin origin(JsonIn json, Instant capturedAt) {
        long lsn = json.field(Field.SOURCE_LSN).number();
        long transactionId = json.field(Field.TRANSACTION_ID).number();
        json.field(Field.TRANSACTION_ORDER).number();
        return new Origin(lsn, transactionId, sourceTimes.read(json.field(Field.SOURCE_COMMIT_TIME)), capturedAt);
    }

    private Hold hold(JsonIn json, String source) {
        Table table = table(json);
        Version version = version(json);
        return new Hold(
                json.field(Field.EVENT_ID).string(),
                source,
                table.name(),
                table.schemaVersion(),
                version,
                keys.read(json.field(Field.PRIMARY_KEY)));
    }

    private Marker marker(JsonIn json, String source) {
        Table table = table(json);
        Version floor = version(json);
        Marker.Kind kind = Marker.Kind.valueOf(json.field(Field.MARKER).string());
        Instant at = sourceTimes.read(json.field(Field.SOURCE_COMMIT_TIME));
        long syncId = json.field(Field.SYNC_ID).number();
        KeyRange range = json.has(Field.RANGE) ? range(keys.read(json)) : null;
        return new Marker(kind, source, table.name(), table.schemaVersion(), floor, at, syncId, range);
    }

    private static KeyRange range(Row row) {
        return new KeyRange(requireNonNull(row.value(0)), requireNonNull(row.value(1)), requireNonNull(row.value(2)));
    }

    private RawEvent rawEvent(JsonIn json, String source) {
        Provenance provenance = provenance(json);
        long previousLine = json.has(Field.PREVIOUS_LINE) ? json.number() : -1;
        CsvLayout csv = json.has(Field.CSV_HEADER) ? layouts.read(json) : null;
        RawEvent.Fault fault = json.has(Field.FAULT) ? RawEvent.Fault.valueOf(json.string()) : null;
        byte[] payload = json.has(Field.PAYLOAD)
                ? json.utf8()
                : Base64.getDecoder().decode(json.field(Field.PAYLOAD_BASE64).utf8());
        return new RawEvent(source, provenance, previousLine, csv, payload, fault);
    }

    private Event event(JsonIn json, String source) {
        Provenance provenance = provenance(json);
        return new Event(
                source,
                json.field(Field.SCHEMA_VERSION).integer(),
                json.field(Field.EVENT_ID).string(),
                json.field(Field.EVENT_VERSION).number(),
                json.field(Field.REVISION).integer(),
                json.field(Field.CONTENT_HASH).string(),
                sourceTimes.read(json.field(Field.EFFECTIVE_AT)),
                provenance,
                rows.read(json.field(Field.AFTER)),
                onlyTarget(json));
    }

    private Provenance provenance(JsonIn json) {
        Batch batch = batches.read(json);
        Instant receivedAt = ownTimes.read(json.field(Field.RECEIVED_AT));
        return new Provenance(batch.id(), json.field(Field.LINE).number(), batch.uri(), batch.checksum(), receivedAt);
    }

    private static CsvLayout csv(JsonIn json) {
        var header = new ArrayList<String>();
        for (json.expect('['); !json.skip(']'); json.skip(',')) {
            header.add(json.string());
        }
        String delimiter = json.field(Field.CSV_DELIMITER).string();
        return new CsvLayout(
                header,
                delimiter.charAt(0),
                delimiter.length() > 1,
                Charset.forName(json.field(Field.CSV_ENCODING).string()));
    }

    private Table table(JsonIn json) {
        return new Table(tables.read(json), json.field(Field.SCHEMA_VERSION).integer());
    }

    private static Version version(JsonIn json) {
        var version = new Version(
                json.field(Field.VERSION).expect('[').integer(),
                json.expect(',').number(),
                json.expect(',').integer(),
                json.expect(',').integer());
        json.expect(']');
        return version;
    }

    private static @Nullable String onlyTarget(JsonIn json) {
        return json.has(Field.ONLY_TARGET) ? json.string() : null;
    }

    /** The cause is left behind, because its message may quote the payload. */
    private static LazaretException unreadable() {
        return LazaretException.invalid(
                "UNREADABLE_RECORD",
                "A topic record is not a Lazaret message of format %d. Nothing was skipped. Only this release of Lazaret or an earlier one may write to its topics."
                        .formatted(Wire.FORMAT));
    }

    /** A part that is parsed only when its bytes differ from the last. It must end by itself, as a number does not. */
    private static final class Repeated<T> {
        private final Function<JsonIn, T> parser;
        private byte[] bytes = {};
        private @Nullable T last;

        Repeated(Function<JsonIn, T> parser) {
            this.parser = parser;
        }

        T read(JsonIn json) {
            if (last == null || !json.skip(bytes)) {
                int from = json.position();
                last = parser.apply(json);
                bytes = json.since(from);
            }
            return last;
        }
    }

    private static final class RowReader {
        private final List<Repeated<String>> columns = new ArrayList<>();
        private List<String> names = List.of();

        Row read(JsonIn json) {
            Row.Builder row = json.row(names.size());
            boolean sameNames = true;
            int size = 0;
            for (json.expect('{'); !json.skip('}'); json.skip(',')) {
                if (size == columns.size()) {
                    columns.add(new Repeated<>(JsonIn::string));
                }

                String name = columns.get(size).read(json);
                sameNames &= size < names.size() && name.equals(names.get(size));
                json.expect(':').addTo(row);
                size++;
            }
            if (!sameNames || size != names.size()) {
                names = columns.stream()
                        .limit(size)
                        .map(column -> requireNonNull(column.last))
                        .toList();
            }
            return row.build(names);
        }
    }
}
