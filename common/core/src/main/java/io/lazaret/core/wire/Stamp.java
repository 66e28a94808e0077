package io.lazaret.core.wire;

import io.lazaret.core.event.Provenance;
import io.lazaret.core.schema.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a record is filed under in the archive.
 *
 * @param time of the commit at the source, or of an event's arrival; a marker has none
 * @param provenance set for an event
 */
public record Stamp(
        TableName table, @Nullable Instant time, @Nullable Provenance provenance) {}
