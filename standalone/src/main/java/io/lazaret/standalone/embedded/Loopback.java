package io.lazaret.standalone.embedded;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Ports on the one address that embedded servers listen on. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    /** Below the range from which systems give ports to outgoing connections, so none of those takes one meanwhile. */
    private static final int LOWEST = Integer.getInteger("lazaret.lowest-port", 26_000);

    private static final int HIGHEST = LOWEST + 4_000;
    private static final Set<Integer> given = ConcurrentHashMap.newKeySet();

    private Loopback() {}

    public static int freePort() {
        return ThreadLocalRandom.current()
                .ints(1000, LOWEST, HIGHEST)
                .filter(port -> given.add(port) && isFree(port))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No port of %s can be opened.".formatted(HOST)));
    }

    /** The port noted in a file, so that clients find a server again. If it is taken, another is chosen and noted. */
    static int rememberedPort(Path file) throws IOException {
        String noted = Files.exists(file) ? Files.readString(file).strip() : "";
        int port = noted.matches("\\d{1,5}") && isFree(Integer.parseInt(noted)) ? Integer.parseInt(noted) : freePort();
        Files.writeString(file, port + "\n");
        return port;
    }

    public static boolean isFree(int port) {
        try (var socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (IOException | IllegalArgumentException e) {
            return false;
        }
    }
}
