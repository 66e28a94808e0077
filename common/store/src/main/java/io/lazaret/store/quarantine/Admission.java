package io.lazaret.store.quarantine;

/** What quarantine made of a withheld record. */
public enum Admission {
    OPENED,
    /** A record with the same key and content was there already. It has followed the newer version, if this was one. */
    REPEATED,
    /** An erasure covers it, so it was not stored. */
    ERASED
}
