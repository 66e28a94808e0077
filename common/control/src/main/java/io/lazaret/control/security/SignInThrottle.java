package io.lazaret.control.security;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Lets a name try five passwords at once, and then one every half minute until it gets one right. */
final class SignInThrottle {
    private static final int FREE_TRIES = 5;
    private static final Duration PAUSE = Duration.ofSeconds(30);
    private static final Duration MEMORY = Duration.ofMinutes(15);

    private record Tries(int count, Instant last) {}

    private final Map<String, Tries> byName = new HashMap<>();

    /** Counts the try before it is checked, so that guesses sent in parallel gain nothing. */
    synchronized boolean admit(String name, Instant now) {
        Tries tries = byName.get(name);
        if (tries == null || now.isAfter(tries.last().plus(MEMORY))) {
            byName.put(name, new Tries(1, now));
            return true;
        }
        if (tries.count() >= FREE_TRIES && now.isBefore(tries.last().plus(PAUSE))) {
            return false;
        }
        byName.put(name, new Tries(tries.count() + 1, now));
        return true;
    }

    synchronized void forget(String name) {
        byName.remove(name);
    }
}
