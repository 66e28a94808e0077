package io.lazaret.standalone.run;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** A server that starts on a thread of its own. */
public final class Starting<T extends AutoCloseable> implements AutoCloseable {
    private final CompletableFuture<T> server;

    private Starting(CompletableFuture<T> server) {
        this.server = server;
    }

    public static <T extends AutoCloseable> Starting<T> inBackground(String name, Supplier<T> start) {
        return new Starting<>(CompletableFuture.supplyAsync(start, task -> new Thread(task, "start-" + name).start()));
    }

    public T await() {
        try {
            return server.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    /** Waits for the start to end. A server that failed to start has nothing to close. */
    @Override
    public void close() {
        try (var started = new Resources()) {
            server.thenAccept(started::add).exceptionally(failure -> null).join();
        }
    }
}
