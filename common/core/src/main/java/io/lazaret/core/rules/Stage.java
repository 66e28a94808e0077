package io.lazaret.core.rules;

/** Where a record can fail, in the order in which it gets there. */
public enum Stage {
    PARSE,
    SCHEMA,
    BUSINESS,
    /** A target refused it. */
    APPLY
}
