package io.lazaret.system.bench;

import io.lazaret.platform.crypto.Keyring;
import io.lazaret.system.kit.Scratch;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;

/** Seals so many bytes of archive, and so many held records of a size, and prints the CPU seconds that it took. */
final class Sealing {
    private Sealing() {}

    public static void main(String[] arguments) throws IOException {
        long archiveBytes = Long.parseLong(arguments[0]);
        long held = Long.parseLong(arguments[1]);
        var record = new byte[Integer.parseInt(arguments[2])];
        var keyring = new Keyring(Scratch.folder("keys"));
        var clock = ManagementFactory.getThreadMXBean();

        long began = clock.getCurrentThreadCpuTime();
        var piece = new byte[64 << 10];
        try (OutputStream out = keyring.sealing(OutputStream.nullOutputStream(), "segment")) {
            for (long written = 0; written < archiveBytes; written += piece.length) {
                out.write(piece);
            }
        }
        // A held record has its message and its key sealed.
        for (long sealed = 0; sealed < 2 * held; sealed++) {
            keyring.seal(record, "held/" + sealed);
        }
        System.out.println((clock.getCurrentThreadCpuTime() - began) / 1e9);
    }
}
