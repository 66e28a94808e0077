package io.lazaret.core.event;

/** Rows whose leading key column lies between two values, both included, in the order of the column's type. */
public record KeyRange(String column, String from, String to) {}
