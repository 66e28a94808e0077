package io.lazaret.core.event;

/** What happened to a row. {@link #READ} is a row as a sync found it. */
public enum Operation {
    READ,
    CREATE,
    UPDATE,
    DELETE
}
