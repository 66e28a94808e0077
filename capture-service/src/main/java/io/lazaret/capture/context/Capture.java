package io.lazaret.capture.context;

import io.lazaret.capture.catalog.TableChooser;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.config.SourceProperties;
import io.lazaret.platform.kafka.TopicWriter;
import io.lazaret.store.lease.Lease;
import java.time.Clock;

/** What the parts of one source's capture share, from one connect to the next. */
public record Capture(
        String source,
        LazaretProperties properties,
        CaptureStores stores,
        Lease lease,
        int epoch,
        TableChooser chooser,
        TopicWriter writer,
        Clock clock) {

    public SourceProperties settings() {
        return properties.source(source);
    }

    public long maxRowBytes() {
        return settings().maxRowSize().toBytes();
    }

    /** The start of the ids of a transaction's events. It holds a position, and so reveals no key. */
    public String eventIdPrefix(long position) {
        return source + "-" + Integer.toHexString(epoch) + "-" + Long.toHexString(position) + "-";
    }
}
