package io.lazaret.store.lease;

/** The right to do one job alone, until it is not renewed. A later holder has a higher token. */
public record Lease(String name, long token) {}
