package io.lazaret.store.count;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** What validation made of some records. The intake also counts those that were erased. */
public record Volume(long intake, long passed, long held, long dropped, long duplicate) {
    public static final Volume NONE = new Volume(0, 0, 0, 0, 0);

    public Volume plus(Volume other) {
        return new Volume(
                intake + other.intake,
                passed + other.passed,
                held + other.held,
                dropped + other.dropped,
                duplicate + other.duplicate);
    }

    /** The records that say something new about quality, as a duplicate does not. */
    public long judged() {
        return passed + held + dropped;
    }

    /** From 0 to 1. Absent where nothing was judged. */
    @JsonProperty
    public @Nullable Double validRate() {
        return judged() == 0 ? null : (double) passed / judged();
    }
}
