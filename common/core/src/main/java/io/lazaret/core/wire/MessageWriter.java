package io.lazaret.core.wire;

import io.lazaret.core.event.Barrier;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Hold;
import io.lazaret.core.event.KeyRange;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Origin;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Turns messages into topic records. One thread uses one writer, and reuses its buffers. */
public final class MessageWriter {
    private static final int LARGEST_KEPT_BUFFER = 1 << 20;

    private ByteArrayOutputStream out = new ByteArrayOutputStream();
    private JsonGenerator json = Wire.generator(out);
    private final LastText<Instant> commitTime = new LastText<>();
    private final LastText<Instant> captureTime = new LastText<>();

    public byte[] write(Message message) {
        json.writeStartObject();
        json.writeNumberProperty("format", Wire.FORMAT);
        if (message instanceof Change change) {
            write(change);
        } else if (message instanceof Hold hold) {
            write(hold);
        } else if (message instanceof Barrier barrier) {
            write(barrier);
        } else {
            write((Marker) message);
        }
        json.writeEndObject();
        json.flush();
        byte[] bytes = out.toByteArray();
        out.reset();
        if (bytes.length > LARGEST_KEPT_BUFFER) {
            out = new ByteArrayOutputStream();
            json = Wire.generator(out);
        }
        return bytes;
    }

    private void write(Change change) {
        head("change", change.source(), change.version());
        table(change.table(), change.schemaVersion());
        json.writeStringProperty("event_id", change.eventId());
        json.writeStringProperty("operation", change.operation().name());
        row("primary_key", change.key());
        row("before", change.before());
        row("after", change.after());
        if (change.image() != Change.Image.EXACT) {
            json.writeStringProperty("image", change.image().name());
        }
        if (change.onlyTarget() != null) {
            json.writeStringProperty("only_target", change.onlyTarget());
        }
        Origin origin = change.origin();
        json.writeNumberProperty("source_lsn", origin.lsn());
        json.writeNumberProperty("transaction_id", origin.transactionId());
        json.writeNumberProperty("transaction_order", change.version().order());
        json.writeStringProperty("source_commit_time", commitTime.of(origin.committedAt()));
        json.writeStringProperty("captured_at", captureTime.of(origin.capturedAt()));
    }

    private void write(Hold hold) {
        head("hold", hold.source(), hold.version());
        table(hold.table(), hold.schemaVersion());
        json.writeStringProperty("event_id", hold.eventId());
        row("primary_key", hold.key());
    }

    private void write(Barrier barrier) {
        head("barrier", barrier.source(), barrier.version());
        json.writeStringProperty("source_commit_time", barrier.through().toString());
    }

    private void write(Marker marker) {
        head("marker", marker.source(), marker.floor());
        table(marker.table(), marker.schemaVersion());
        json.writeStringProperty("marker", marker.kind().name());
        json.writeNumberProperty("sync_id", marker.syncId());
        KeyRange range = marker.range();
        if (range != null) {
            row("range", new Row(List.of("column", "from", "to"), new String[] {range.column(), range.from(), range.to()
            }));
        }
    }

    private void head(String kind, String source, Version version) {
        json.writeStringProperty("kind", kind);
        json.writeStringProperty("source_id", source);
        json.writeArrayPropertyStart("version");
        json.writeNumber(version.epoch());
        json.writeNumber(version.position());
        json.writeNumber(version.order());
        json.writeNumber(version.revision());
        json.writeEndArray();
    }

    private void table(TableName table, int schemaVersion) {
        json.writeStringProperty("table_id", table.id());
        json.writeNumberProperty("schema_version", schemaVersion);
    }

    private void row(String name, @Nullable Row row) {
        if (row == null) {
            json.writeNullProperty(name);
            return;
        }
        json.writeObjectPropertyStart(name);
        for (int i = 0; i < row.size(); i++) {
            json.writeStringProperty(row.names().get(i), row.value(i));
        }
        json.writeEndObject();
    }

    /** Neighbouring changes mostly share their times, and printing one costs more than a column does. */
    private static final class LastText<T> {
        private @Nullable T value;
        private String text = "";

        String of(T next) {
            if (!next.equals(value)) {
                value = next;
                text = next.toString();
            }
            return text;
        }
    }
}
