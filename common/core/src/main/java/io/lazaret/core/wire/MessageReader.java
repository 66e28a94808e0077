package io.lazaret.core.wire;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Barrier;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Hold;
import io.lazaret.core.event.KeyRange;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Operation;
import io.lazaret.core.event.Origin;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Turns topic records into messages. One thread uses one reader, which shares what neighbouring records repeat. */
public final class MessageReader {
    private final LastParsed<TableName> tables = new LastParsed<>(TableName::parse);
    private final LastParsed<Instant> commitTimes = new LastParsed<>(Instant::parse);
    private final LastParsed<Instant> captureTimes = new LastParsed<>(Instant::parse);
    private final RowReader keys = new RowReader();
    private final RowReader rows = new RowReader();

    public Message read(byte[] bytes) {
        try (JsonParser json = Wire.parser(bytes)) {
            var fields = new Fields();
            json.nextToken();
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                json.nextToken();
                read(json, name, fields);
            }
            return fields.toMessage();
        } catch (JacksonException | IllegalArgumentException | java.time.DateTimeException e) {
            // The cause is left behind, because a parser's message quotes the payload.
            throw unreadable("it is not a Lazaret message");
        }
    }

    private void read(JsonParser json, String name, Fields fields) {
        switch (name) {
            case "format" -> fields.format = json.getIntValue();
            case "kind" -> fields.kind = json.getString();
            case "source_id" -> fields.source = json.getString();
            case "version" -> fields.version = version(json);
            case "table_id" -> fields.table = tables.of(json.getString());
            case "schema_version" -> fields.schemaVersion = json.getIntValue();
            case "event_id" -> fields.eventId = json.getString();
            case "operation" -> fields.operation = Operation.valueOf(json.getString());
            case "primary_key" -> fields.key = keys.read(json);
            case "before" -> fields.before = rows.read(json);
            case "after" -> fields.after = rows.read(json);
            case "image" -> fields.image = Change.Image.valueOf(json.getString());
            case "only_target" -> fields.onlyTarget = json.getString();
            case "source_lsn" -> fields.lsn = json.getLongValue();
            case "transaction_id" -> fields.transactionId = json.getLongValue();
            case "source_commit_time" -> fields.committedAt = commitTimes.of(json.getString());
            case "captured_at" -> fields.capturedAt = captureTimes.of(json.getString());
            case "marker" -> fields.marker = Marker.Kind.valueOf(json.getString());
            case "sync_id" -> fields.syncId = json.getLongValue();
            case "range" -> fields.range = keys.read(json);
            default -> json.skipChildren();
        }
    }

    private static Version version(JsonParser json) {
        var version = new Version(
                json.nextIntValue(-1), json.nextLongValue(-1), json.nextIntValue(-1), json.nextIntValue(-1));
        json.nextToken();
        return version;
    }

    private static <T> T present(@Nullable T value) {
        if (value == null) {
            throw unreadable("it lacks a field that its kind needs");
        }
        return value;
    }

    private static LazaretException unreadable(String why) {
        return LazaretException.invalid(
                "UNREADABLE_RECORD",
                "A topic record cannot be read: " + why
                        + ". Nothing was skipped. Only this release of Lazaret or an earlier one may write to its topics.");
    }

    /** The fields of every kind of message, as far as they have been read. */
    private static final class Fields {
        int format;
        int schemaVersion;
        long lsn;
        long transactionId;
        long syncId;
        Change.Image image = Change.Image.EXACT;

        @Nullable
        String kind;

        @Nullable
        String source;

        @Nullable
        String eventId;

        @Nullable
        String onlyTarget;

        @Nullable
        Version version;

        @Nullable
        TableName table;

        @Nullable
        Operation operation;

        @Nullable
        Row key;

        @Nullable
        Row before;

        @Nullable
        Row after;

        @Nullable
        Row range;

        @Nullable
        Instant committedAt;

        @Nullable
        Instant capturedAt;

        Marker.@Nullable Kind marker;

        Message toMessage() {
            if (format != Wire.FORMAT) {
                throw unreadable("its format is %d, and this release reads format %d".formatted(format, Wire.FORMAT));
            }
            return switch (present(kind)) {
                case "change" ->
                    new Change(
                            present(eventId),
                            present(source),
                            present(table),
                            schemaVersion,
                            present(operation),
                            present(version),
                            present(key),
                            before,
                            after,
                            image,
                            new Origin(lsn, transactionId, present(committedAt), present(capturedAt)),
                            onlyTarget);
                case "hold" ->
                    new Hold(
                            present(eventId),
                            present(source),
                            present(table),
                            schemaVersion,
                            present(version),
                            present(key));
                case "barrier" -> new Barrier(present(source), present(version), present(committedAt));
                case "marker" ->
                    new Marker(
                            present(marker),
                            present(source),
                            present(table),
                            schemaVersion,
                            present(version),
                            syncId,
                            range == null
                                    ? null
                                    : new KeyRange(
                                            present(range.value("column")),
                                            present(range.value("from")),
                                            present(range.value("to"))));
                default -> throw unreadable("its kind is unknown");
            };
        }
    }

    private static final class RowReader {
        private final List<String> names = new ArrayList<>();
        private final List<@Nullable String> values = new ArrayList<>();
        private List<String> lastNames = List.of();

        @Nullable
        Row read(JsonParser json) {
            if (json.currentToken() == JsonToken.VALUE_NULL) {
                return null;
            }
            names.clear();
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                names.add(name);
                values.add(json.nextStringValue());
            }
            if (!names.equals(lastNames)) {
                lastNames = List.copyOf(names);
            }
            var row = new Row(lastNames, values.toArray(new String[values.size()]));
            values.clear();
            return row;
        }
    }

    private static final class LastParsed<T> {
        private final Function<String, T> parser;
        private String text = "";
        private @Nullable T value;

        LastParsed(Function<String, T> parser) {
            this.parser = parser;
        }

        T of(String next) {
            if (value == null || !next.equals(text)) {
                value = parser.apply(next);
                text = next;
            }
            return value;
        }
    }
}
