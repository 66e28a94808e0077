package io.lazaret.platform.config;

import org.jspecify.annotations.Nullable;

/** A stream of business events. It needs an entry only to be read from Kafka. */
public record StreamProperties(@Nullable String topic) {}
