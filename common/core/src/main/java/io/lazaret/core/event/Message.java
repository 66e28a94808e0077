package io.lazaret.core.event;

/** One record of a raw or valid topic. */
public sealed interface Message permits Change, Hold, Barrier, Marker, RawEvent, Event {
    String source();
}
