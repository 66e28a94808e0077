package io.lazaret.core.event;

import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;

/** Tells targets that a change to this key is in quarantine, so their row is stale and a sweep must spare it. */
public record Hold(String eventId, String source, TableName table, int schemaVersion, Version version, Row key)
        implements Message {}
