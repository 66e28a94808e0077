package io.lazaret.core.expression;

import io.lazaret.core.value.BadValue;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one evaluation sees, and how much work it has left. */
final class Frame {
    static final int MOST_STEPS = 1_000_000;

    private static final @Nullable Object[] NO_LOCALS = {};

    final @Nullable Object[] locals;
    final Instant now;
    final ZoneId zone;

    private final @Nullable Object[] values;
    private final int[] slots;
    private long steps;

    Frame(@Nullable Object[] values, int[] slots, int locals, Instant now, ZoneId zone) {
        this.values = values;
        this.slots = slots;
        this.locals = locals == 0 ? NO_LOCALS : new Object[locals];
        this.now = now;
        this.zone = zone;
    }

    @Nullable
    Object variable(int index) {
        return readable(values[slots[index]]);
    }

    static @Nullable Object readable(@Nullable Object value) {
        if (value instanceof BadValue bad) {
            throw new BadValue("needs a field that " + bad.why());
        }
        return value;
    }

    /** A step is one item of a list, or 16 characters of text that is built. */
    void spend(long count) {
        steps += count;
        if (steps > MOST_STEPS) {
            throw new BadValue("takes more than " + MOST_STEPS + " steps");
        }
    }

    /** A list can hold one value many times over, so it is paid for as if each were a copy. */
    @Nullable
    Object spendOn(@Nullable Object value) {
        spend(1);
        if (value instanceof String text) {
            spendOnText(text.length());
        } else if (value instanceof List<?> items) {
            items.forEach(this::spendOn);
        } else if (value instanceof Map<?, ?> members) {
            members.values().forEach(this::spendOn);
        }
        return value;
    }

    void spendOnText(long characters) {
        spend(characters / 16);
    }
}
