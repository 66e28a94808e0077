package io.lazaret.control.gate;

import io.lazaret.core.error.LazaretException;
import org.jspecify.annotations.Nullable;

/** The reason that a person gives for a release or a rollback, which goes into the audit trail. */
public final class StatedReason {
    private static final int LONGEST = 2_000;

    private StatedReason() {}

    public static String require(@Nullable String reason) {
        if (reason == null || reason.isBlank() || reason.length() > LONGEST || reason.indexOf(0) >= 0) {
            throw LazaretException.invalid(
                    "REASON_REQUIRED",
                    "Give a reason, as text of up to %d characters. Nothing was changed.".formatted(LONGEST));
        }
        return reason.strip();
    }
}
