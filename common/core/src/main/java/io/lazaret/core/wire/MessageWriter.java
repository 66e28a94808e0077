package io.lazaret.core.wire;

import com.google.common.base.Utf8;
import io.lazaret.core.event.Barrier;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.CsvLayout;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Hold;
import io.lazaret.core.event.KeyRange;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Origin;
import io.lazaret.core.event.Provenance;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Turns messages into topic records. One thread uses one writer, which keeps the bytes that neighbours repeat. */
public final class MessageWriter {
    private final JsonOut json = new JsonOut(1024);
    private final Repeated<String> source =
            new Repeated<>((out, name) -> out.field(Field.SOURCE_ID).string(name));
    private final Repeated<TableName> table =
            new Repeated<>((out, name) -> out.field(Field.TABLE_ID).string(name.id()));
    private final Repeated<Instant> sourceTime = new Repeated<>((out, time) -> out.string(time.toString()));
    private final Repeated<Instant> ownTime = new Repeated<>((out, time) -> out.string(time.toString()));
    private final Repeated<CsvLayout> csv = new Repeated<>(MessageWriter::write);
    private final RowWriter keys = new RowWriter();
    private final RowWriter rows = new RowWriter();

    public byte[] write(Message message) {
        if (message instanceof Change change) {
            write(change);
        } else if (message instanceof Event event) {
            write(event);
        } else if (message instanceof RawEvent raw) {
            write(raw);
        } else if (message instanceof Hold hold) {
            write(hold);
        } else if (message instanceof Barrier barrier) {
            write(barrier);
        } else {
            write((Marker) message);
        }
        return json.raw('}').take();
    }

    private void write(Change change) {
        open(Kind.CHANGE, change);
        place(change.table(), change.schemaVersion(), change.version());
        json.field(Field.OPERATION).string(change.operation().name());
        if (change.image() != Change.Image.EXACT) {
            json.field(Field.IMAGE).string(change.image().name());
        }
        Origin origin = change.origin();
        ownTime.write(json.field(Field.CAPTURED_AT), origin.capturedAt());
        json.field(Field.EVENT_ID).string(change.eventId());
        keys.write(json.field(Field.PRIMARY_KEY), change.key());
        rows.write(json.field(Field.BEFORE), change.before());
        rows.write(json.field(Field.AFTER), change.after());
        json.field(Field.SOURCE_LSN).number(origin.lsn());
        json.field(Field.TRANSACTION_ID).number(origin.transactionId());
        json.field(Field.TRANSACTION_ORDER).number(change.version().order());
        sourceTime.write(json.field(Field.SOURCE_COMMIT_TIME), origin.committedAt());

        optional(Field.ONLY_TARGET, change.onlyTarget());
    }

    private void write(Hold hold) {
        open(Kind.HOLD, hold);
        place(hold.table(), hold.schemaVersion(), hold.version());
        json.field(Field.EVENT_ID).string(hold.eventId());
        keys.write(json.field(Field.PRIMARY_KEY), hold.key());
    }

    private void write(Barrier barrier) {
        open(Kind.BARRIER, barrier);
        write(barrier.version());
        sourceTime.write(json.field(Field.SOURCE_COMMIT_TIME), barrier.through());
    }

    private void write(Marker marker) {
        open(Kind.MARKER, marker);
        place(marker.table(), marker.schemaVersion(), marker.floor());
        json.field(Field.MARKER).string(marker.kind().name());
        sourceTime.write(json.field(Field.SOURCE_COMMIT_TIME), marker.at());
        json.field(Field.SYNC_ID).number(marker.syncId());
        KeyRange range = marker.range();
        if (range != null) {
            keys.write(
                    json.field(Field.RANGE),
                    new Row(List.of("column", "from", "to"), new String[] {range.column(), range.from(), range.to()}));
        }
    }

    private void write(RawEvent raw) {
        open(Kind.RAW_EVENT, raw);
        write(raw.provenance());
        if (raw.previousLine() >= 0) {
            json.field(Field.PREVIOUS_LINE).number(raw.previousLine());
        }
        if (raw.csv() != null) {
            csv.write(json, raw.csv());
        }
        if (raw.fault() != null) {
            json.field(Field.FAULT).string(raw.fault().name());
        }
        if (Utf8.isWellFormed(raw.bytes())) {
            json.field(Field.PAYLOAD).string(raw.bytes());
        } else {
            json.field(Field.PAYLOAD_BASE64).string(Base64.getEncoder().encode(raw.bytes()));
        }
    }

    private void write(Event event) {
        open(Kind.EVENT, event);
        write(event.provenance());
        json.field(Field.SCHEMA_VERSION).number(event.schemaVersion());
        json.field(Field.EVENT_ID).string(event.eventId());
        json.field(Field.EVENT_VERSION).number(event.eventVersion());
        json.field(Field.REVISION).number(event.revision());
        json.field(Field.CONTENT_HASH).string(event.contentHash());
        sourceTime.write(json.field(Field.EFFECTIVE_AT), event.effectiveAt());
        rows.write(json.field(Field.AFTER), event.row());
        optional(Field.ONLY_TARGET, event.onlyTarget());
    }

    private void open(Kind kind, Message message) {
        source.write(json.raw(kind.opening), message.source());
    }

    private void place(TableName name, int schemaVersion, Version version) {
        table.write(json, name);
        json.field(Field.SCHEMA_VERSION).number(schemaVersion);
        write(version);
    }

    private void write(Version version) {
        json.field(Field.VERSION).raw('[').number(version.epoch()).raw(',').number(version.position());
        json.raw(',')
                .number(version.order())
                .raw(',')
                .number(version.revision())
                .raw(']');
    }

    private void write(Provenance provenance) {
        json.field(Field.BATCH).string(provenance.batch());
        json.field(Field.BATCH_URI).string(provenance.batchUri());
        json.field(Field.CHECKSUM).string(provenance.checksum());
        ownTime.write(json.field(Field.RECEIVED_AT), provenance.receivedAt());
        json.field(Field.LINE).number(provenance.line());
    }

    private static void write(JsonOut out, CsvLayout layout) {
        out.field(Field.CSV_HEADER);
        for (int i = 0; i < layout.header().size(); i++) {
            out.raw(i == 0 ? '[' : ',').string(layout.header().get(i));
        }
        out.raw(']').field(Field.CSV_DELIMITER).string(layout.delimiter() + (layout.padded() ? " " : ""));
        out.field(Field.CSV_ENCODING).string(layout.charset().name());
    }

    private void optional(Field field, @Nullable String value) {
        if (value != null) {
            json.field(field).string(value);
        }
    }

    /** A part that is spelled out only when it differs from the last. */
    private static final class Repeated<T> {
        private final BiConsumer<JsonOut, T> spelling;
        private @Nullable T last;
        private byte[] bytes = {};

        Repeated(BiConsumer<JsonOut, T> spelling) {
            this.spelling = spelling;
        }

        void write(JsonOut json, T value) {
            if (!value.equals(last)) {
                var out = new JsonOut(64);
                spelling.accept(out, value);
                bytes = out.take();
                last = value;
            }
            json.raw(bytes);
        }
    }

    private static final class RowWriter {
        private List<String> names = List.of();
        private byte[][] leads = {};

        void write(JsonOut json, @Nullable Row row) {
            if (row == null) {
                json.raw(JsonOut.NULL);
                return;
            }
            if (!row.names().equals(names)) {
                leads = new byte[row.size()][];
                var out = new JsonOut(64);
                Arrays.setAll(
                        leads,
                        i -> (i == 0 ? out : out.raw(','))
                                .string(row.names().get(i))
                                .raw(':')
                                .take());
            }
            // Also when they are equal, since the next rows share this very list.
            names = row.names();
            json.raw('{');
            for (int i = 0; i < leads.length; i++) {
                row.write(i, json.raw(leads[i]));
            }
            json.raw('}');
        }
    }
}
