package io.lazaret.core.text;

import java.time.Duration;

/** Lengths of time as people say them, in one unit. */
public final class Durations {
    private Durations() {}

    public static String text(Duration duration) {
        if (duration.toSeconds() < 120) {
            return Math.max(0, duration.toSeconds()) + " s";
        }
        if (duration.toMinutes() < 120) {
            return duration.toMinutes() + " min";
        }
        return duration.toHours() < 48 ? duration.toHours() + " h" : duration.toDays() + " days";
    }
}
