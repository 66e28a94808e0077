package io.lazaret.sink.apply;

import io.lazaret.core.event.Message;

/** A change or an event that one target would not take. */
public record Refusal(Message message, String code, String reason) {}
