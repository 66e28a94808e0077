package io.lazaret.core.wire;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Operation;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import java.time.Instant;

/** The start of a change, which is enough to tell whether its rows need reading. */
public record ChangeHead(
        String source,
        TableName table,
        int schemaVersion,
        Version version,
        Operation operation,
        Change.Image image,
        Instant capturedAt) {}
