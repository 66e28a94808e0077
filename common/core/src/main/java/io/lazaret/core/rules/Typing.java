package io.lazaret.core.rules;

/** How the values of an event were written. */
public enum Typing {
    /** Each has its JSON type, which must be the declared one. */
    JSON,
    /** They are CSV cells: the contract gives text its type, and empty text is NULL. */
    TEXT
}
