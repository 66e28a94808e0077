package io.lazaret.platform.archive;

import io.lazaret.core.error.LazaretException;

/** A segment is not as the manifest says, and trying again will not mend it. */
public final class UnreadableSegment extends LazaretException {
    private final String fault;

    UnreadableSegment(String name, String fault) {
        super(
                LazaretException.Kind.CONFLICT,
                "UNREADABLE_SEGMENT",
                "The archive segment %s %s. Nothing was skipped. Restore it from a backup.".formatted(name, fault));
        this.fault = fault;
    }

    static UnreadableSegment missing(String name) {
        return new UnreadableSegment(name, "is missing");
    }

    /** Such as {@code is missing}. */
    public String fault() {
        return fault;
    }
}
