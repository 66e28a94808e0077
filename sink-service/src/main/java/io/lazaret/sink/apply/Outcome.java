package io.lazaret.sink.apply;

/** What became of one record in a target. */
enum Outcome {
    APPLIED,
    SUPERSEDED,
    DUPLICATE,
    REFUSED
}
