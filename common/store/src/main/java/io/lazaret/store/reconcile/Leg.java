package io.lazaret.store.reconcile;

/** A stage on the way from a source to a target, and the position in the source's log that it had reached. */
public record Leg(String stage, String lsn) {}
