package io.lazaret.sink.apply;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.event.Message;

/** The target is up and will not take this data. The message quotes no value. An outage is never a refusal. */
public final class Refused extends RuntimeException {
    private final String code;

    public Refused(String code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    Refusal of(Message message) {
        return new Refusal(message, code, requireNonNull(getMessage()));
    }
}
