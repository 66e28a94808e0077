package io.lazaret.replay.erasure;

import io.lazaret.core.erasure.Erased;
import io.lazaret.core.erasure.Needle;
import io.lazaret.store.erasure.Traces;

/** One pass over a store, which either removes what it finds or only counts it. */
record Sweep(String source, Erased erased, Needle needle, boolean removes, Shift shift, Tallying tallying) {

    interface Tallying {
        /** Counts traces. In a removal it runs the store's part of that, in the same transaction. */
        void count(Traces traces, Runnable removal);
    }

    /** Asked before anything is removed. It throws where a legal hold has come in between. */
    boolean mayRemove() {
        if (removes) {
            shift.requireNoLegalHold(source);
        }
        return removes;
    }
}
