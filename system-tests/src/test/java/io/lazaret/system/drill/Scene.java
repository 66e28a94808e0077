package io.lazaret.system.drill;

import java.time.Duration;
import java.util.List;
import java.util.Random;

/** What a fault has to work with. */
record Scene(Site site, Traffic traffic, Random dice, Duration longOutage) {
    <T> T anyOf(List<T> candidates) {
        return candidates.get(dice.nextInt(candidates.size()));
    }
}
