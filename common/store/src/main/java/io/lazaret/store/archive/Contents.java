package io.lazaret.store.archive;

import io.lazaret.core.event.Provenance;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.wire.Stamp;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a segment that is being written holds, by table and batch. */
public final class Contents {
    record Key(TableName table, String batchUri) {}

    static final class Part {
        @Nullable
        Instant firstTime;

        @Nullable
        Instant lastTime;

        long firstLine = Long.MAX_VALUE;
        long lastLine;
    }

    final Map<Key, Part> parts = new LinkedHashMap<>();
    private long records;
    private long rawBytes;
    private @Nullable Stamp last;

    public void add(Stamp stamp, int bytes) {
        records++;
        rawBytes += bytes;
        if (stamp.equals(last)) {
            return;
        }
        last = stamp;
        Provenance provenance = stamp.provenance();
        Part part = parts.computeIfAbsent(
                new Key(stamp.table(), provenance == null ? "" : provenance.batchUri()), key -> new Part());
        long line = provenance == null ? 0 : provenance.line();
        part.firstLine = Math.min(part.firstLine, line);
        part.lastLine = Math.max(part.lastLine, line);
        Instant time = stamp.time();
        if (time != null && (part.firstTime == null || time.isBefore(part.firstTime))) {
            part.firstTime = time;
        }
        if (time != null && (part.lastTime == null || time.isAfter(part.lastTime))) {
            part.lastTime = time;
        }
    }

    public long records() {
        return records;
    }

    public long rawBytes() {
        return rawBytes;
    }
}
