package io.lazaret.core.event;

import io.lazaret.core.version.Version;
import java.time.Instant;

/**
 * Written to every partition between transactions. Whoever has seen it on all of them has every streamed change up to
 * its version. It says nothing of READs and replays.
 *
 * @param through the source's commit time up to which the stream is complete
 */
public record Barrier(String source, Version version, Instant through) implements Message {}
