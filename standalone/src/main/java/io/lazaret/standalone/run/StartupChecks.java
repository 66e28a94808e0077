package io.lazaret.standalone.run;

import io.lazaret.core.error.LazaretException;
import io.lazaret.standalone.config.ConfigFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Set;

/** Finds what would stop a start before anything is created. */
final class StartupChecks {
    private StartupChecks() {}

    static void run(ConfigFile config, Set<Service> services) {
        requireFreePort(config);
    }

    private static void requireFreePort(ConfigFile config) {
        String address = config.require("server.address", String.class);
        int port = config.require("server.port", Integer.class);
        try (var socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.getAllByName(address)[0], port));
        } catch (IOException | IllegalArgumentException e) {
            throw LazaretException.invalid("UNUSABLE_PORT", """
                    Lazaret cannot listen on %s port %d: %s. Nothing was started.
                    Stop the program that has the port, or set another server.port or server.address.""".formatted(address, port, e.getMessage()));
        }
    }
}
