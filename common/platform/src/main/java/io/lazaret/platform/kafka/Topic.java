package io.lazaret.platform.kafka;

/** A topic as the broker has it. One that was deleted and made again has another id. */
public record Topic(String name, String id, int partitions) {}
