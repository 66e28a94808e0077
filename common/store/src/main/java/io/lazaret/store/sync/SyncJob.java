package io.lazaret.store.sync;

import java.time.Instant;

/** One request to load tables, by a person or by Lazaret. */
public record SyncJob(long id, String source, String requestedBy, String reason, boolean paused, Instant requestedAt) {}
