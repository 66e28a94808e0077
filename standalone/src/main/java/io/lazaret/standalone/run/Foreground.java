package io.lazaret.standalone.run;

import java.util.concurrent.CountDownLatch;

/** Keeps a command running until Ctrl-C or SIGTERM, and then closes whatever it has started. */
public final class Foreground {
    /** Starts things, and hands each to {@code running}. */
    public interface Start {
        void start(Resources running) throws Exception;
    }

    private Foreground() {}

    /** Returns only by throwing: the signal ends the process. */
    public static int run(Start start) throws Exception {
        var running = new Resources();
        var started = new CountDownLatch(1);
        // A signal during the start waits for its end, since a server that is half up cannot be stopped cleanly.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> closeAfter(started, running), "shutdown"));
        try {
            start.start(running);
        } finally {
            started.countDown();
        }
        Thread.currentThread().join();
        return 0;
    }

    private static void closeAfter(CountDownLatch started, Resources running) {
        try {
            started.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        running.close();
    }
}
