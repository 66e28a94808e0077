package io.lazaret.platform.kafka;

import io.lazaret.platform.config.LazaretProperties;

/**
 * How much one reader or writer takes at a time. Large batches are cheaper, but when many sources have a backlog at
 * once, all their batches must fit in the heap together.
 *
 * @param bytes of the records that a reader hands over together
 */
record BatchLimits(int bytes) {
    private static final int MOST_BYTES = 16 << 20;
    private static final int LEAST_BYTES = 1 << 20;

    /** A reader has one batch in hand and the next on its way, each as bytes and as objects, and the collector needs room. */
    private static final int HEAP_PER_BYTE = 10;

    static BatchLimits of(LazaretProperties properties, long heapBytes) {
        int sources = properties.sources().size() + properties.streams().size();
        // Validation, the archive, and a sink for each target.
        long readers = (long) Math.max(1, sources) * (2 + properties.targets().size());
        return new BatchLimits((int) Math.max(LEAST_BYTES, Math.min(MOST_BYTES, heapBytes / readers / HEAP_PER_BYTE)));
    }

    int records() {
        return bytes / 320;
    }

    int polledRecords() {
        return bytes / 800;
    }

    /** Compressed, like {@link #sentBytes}. */
    int fetchedBytes() {
        return bytes / 4;
    }

    int sentBytes() {
        return bytes / 5;
    }
}
