package io.lazaret.store.obstacle;

import java.time.Duration;

/**
 * Lets one who is doing a component's work end an outage that nobody reports any more. The replica that reported it may
 * have died since, or never have had the work.
 */
public final class AllClear {
    private static final long EVERY_NANOS = Duration.ofSeconds(5).toNanos();

    private final Obstacles obstacles;
    private final String source;
    private final String component;
    private long dueNanos = System.nanoTime() + EVERY_NANOS;

    public AllClear(Obstacles obstacles, String source, String component) {
        this.obstacles = obstacles;
        this.source = source;
        this.component = component;
    }

    /** Call it after each round that went well. */
    public void give() {
        if (System.nanoTime() - dueNanos >= 0) {
            dueNanos = System.nanoTime() + EVERY_NANOS;
            obstacles.removeLapsedOutage(source, component);
        }
    }
}
