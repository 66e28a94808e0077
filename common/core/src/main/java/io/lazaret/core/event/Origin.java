package io.lazaret.core.event;

import java.time.Instant;

/**
 * Where and when a change was made and seen. A READ carries the commit time of its sync's floor.
 *
 * @param lsn the change's own place in the log, which says nothing of its order; for a READ, the log's end just after it
 */
public record Origin(long lsn, long transactionId, Instant committedAt, Instant capturedAt) {}
