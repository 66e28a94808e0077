package io.lazaret.sink.apply;

import io.lazaret.core.event.Message;
import io.lazaret.core.version.Version;

/**
 * A message in its place on the topic.
 *
 * @param fresh newer than everything before it on its partition
 */
record Arrival(Message message, int partition, int schemaVersion, Version version, boolean fresh) {}
