package io.lazaret.capture.context;

import io.lazaret.core.error.LazaretException;

/** A source's log cannot be proved to go on from the stored position. The message ends the words "halted, because". */
public final class Discontinuity extends LazaretException {
    public Discontinuity(String reason) {
        super(Kind.CONFLICT, "DISCONTINUITY", reason);
    }
}
