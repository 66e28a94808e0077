package io.lazaret.platform.work;

/**
 * Where cores are short, records that are on their way to a target come first. Fresh ones would only wait in Kafka, and
 * leave a core idle at the end of a backlog, when the target alone has work.
 */
public final class Precedence {
    private Precedence() {}

    /** Lowers the current thread to about a quarter of a usual share. The JVM needs the launcher's options for that. */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on it.
    public static void giveWay() {
        Thread.currentThread().setPriority(Thread.MIN_PRIORITY);
    }
}
