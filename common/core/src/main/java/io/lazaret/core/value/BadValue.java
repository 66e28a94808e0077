package io.lazaret.core.value;

import static java.util.Objects.requireNonNull;

/** A value cannot be read or computed with. The text says why and quotes nothing, so it is fit to show. */
public final class BadValue extends RuntimeException {
    /** Bad data is common and its place in the code tells nothing, so no stack trace is taken. */
    public BadValue(String why) {
        super(why, null, false, false);
    }

    public String why() {
        return requireNonNull(getMessage());
    }
}
