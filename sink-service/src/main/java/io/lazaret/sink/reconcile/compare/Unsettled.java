package io.lazaret.sink.reconcile.compare;

/** A table cannot be compared just now, because it is locked, rewritten or being loaded. Another try may do. */
public final class Unsettled extends RuntimeException {
    private final String reason;

    public Unsettled(String reason) {
        super(reason);
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }
}
