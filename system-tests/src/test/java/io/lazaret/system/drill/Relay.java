package io.lazaret.system.drill;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lazaret.standalone.embedded.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;

/** A loopback port in front of one of the drill's PostgreSQL servers. It can lead elsewhere, and lose answers. */
final class Relay {
    private final ServerSocket listener;
    private final Semaphore repliesToLose = new Semaphore(0);
    private volatile int serverPort;

    Relay(int serverPort) {
        this.serverPort = serverPort;
        try {
            listener = new ServerSocket(Loopback.freePort(), 100, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    void leadTo(int port) {
        serverPort = port;
    }

    /** Cuts a connection when the server says that a write has committed, so many times. */
    void loseCommitReplies(int count) {
        repliesToLose.release(count);
    }

    boolean hasLostThem() {
        return repliesToLose.availablePermits() == 0;
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                inBackground(() -> serve(client));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void serve(Socket client) {
        try (client;
                var server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            inBackground(() -> pump(client, server, request -> true));
            pump(server, client, new Replies());
        } catch (IOException e) {
            // The server is down, and the closed connection tells the client so.
        }
    }

    private static void pump(Socket from, Socket to, Predicate<String> passes) {
        var buffer = new byte[1 << 16];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            int size;
            while ((size = from.getInputStream().read(buffer)) > 0
                    && passes.test(new String(buffer, 0, size, ISO_8859_1))) {
                to.getOutputStream().write(buffer, 0, size);
            }
        } catch (IOException e) {
            // One end has gone, and now the other has too.
        }
    }

    /** Knows a write and a commit by the tags with which the server completes them. */
    private final class Replies implements Predicate<String> {
        private boolean wrote;

        @Override
        public boolean test(String reply) {
            wrote |= reply.contains("INSERT 0 ");
            if (!reply.contains("COMMIT\0")) {
                return true;
            }
            boolean lost = wrote && repliesToLose.tryAcquire();
            wrote = false;
            return !lost;
        }
    }

    private static void inBackground(Runnable job) {
        var thread = new Thread(job, "relay");
        thread.setDaemon(true);
        thread.start();
    }
}
