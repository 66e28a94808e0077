package io.lazaret.standalone.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import io.lazaret.core.error.LazaretException;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.FileSystemUtils;
import org.tukaani.xz.XZInputStream;

/** The PostgreSQL programs that Lazaret carries. They refuse to run as root, so root runs them as {@code nobody}. */
public final class PostgresPrograms {
    private static final boolean ROOT = new UnixSystem().getUid() == 0;
    private static final String NOBODY = "65534";

    private final Path home;

    private PostgresPrograms(Path home) {
        this.home = home;
    }

    /** Refuses a folder, present or to come, that the programs' account could not reach. */
    public static void requireReachable(Path folder) {
        for (Path step = folder; ROOT && step != null; step = step.getParent()) {
            if (Files.exists(step) && !admitsOthers(step)) {
                throw LazaretException.invalid("UNREACHABLE_DATA_DIR", """
                        PostgreSQL does not run as root, and the user nobody may not enter %1$s. Nothing was started.
                        Run Lazaret as an ordinary user, or choose another lazaret.data-dir, or run: chmod o+x %1$s""".formatted(step));
            }
        }
    }

    private static boolean admitsOthers(Path folder) {
        try {
            return Files.getPosixFilePermissions(folder).contains(PosixFilePermission.OTHERS_EXECUTE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Unpacks them under a folder, unless this very build of them is there. */
    public static PostgresPrograms unpackInto(Path folder) {
        String system = System.getProperty("os.name").startsWith("Mac") ? "darwin" : "linux";
        String processor = System.getProperty("os.arch").equals("aarch64") ? "arm_64" : "x86_64";
        var archive = new ClassPathResource("postgres-%s-%s.txz".formatted(system, processor));
        try {
            Path home = folder.toAbsolutePath().resolve("postgresql-" + Long.toHexString(archive.contentLength()));
            if (!Files.exists(home)) {
                Path draft = folder.resolve("postgresql-draft");
                FileSystemUtils.deleteRecursively(draft);
                unpack(archive, draft);
                Files.move(draft, home);
            }
            return new PostgresPrograms(home);
        } catch (IOException e) {
            throw new LazaretException(
                    LazaretException.Kind.UNAVAILABLE,
                    "EMBEDDED_POSTGRESQL",
                    "PostgreSQL cannot be unpacked into %s: %s%nMake room there, or name a server in spring.datasource.url."
                            .formatted(folder, e),
                    e);
        }
    }

    private static void unpack(ClassPathResource archive, Path home) throws IOException {
        try (var tar =
                new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(archive.getInputStream())))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path file = entry.resolveIn(home);
                Files.createDirectories(file.getParent());
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
                } else if (!entry.isDirectory()) {
                    Files.copy(tar, file);
                }
            }
        }
        try (Stream<Path> files = Files.walk(home)) {
            for (Path file : files.filter(path -> !Files.isSymbolicLink(path)).toList()) {
                Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
            }
        }
    }

    /** Gives a file or folder to the account that the programs run as. */
    public void handOver(Path path) throws IOException {
        if (ROOT) {
            Files.setAttribute(path, "unix:uid", Integer.valueOf(NOBODY));
        }
    }

    /** What makes a command run under the programs' account. */
    public static List<String> accountPrefix() {
        return ROOT ? List.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups") : List.of();
    }

    /** Runs one to its end, and throws the last lines of its output if it fails. */
    public void run(String program, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(accountPrefix());
        command.add(home.resolve("bin").resolve(program).toString());
        command.addAll(arguments);
        var builder = new ProcessBuilder(command).directory(new File("/")).redirectErrorStream(true);
        // The server has no use for this process's secrets, and PGPORT and its like would mislead it.
        builder.environment().keySet().retainAll(Set.of("PATH"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(lastLines(output)
                    + (ROOT && output.contains("Permission denied")
                            ? "\nUnder root, PostgreSQL runs as the user nobody, who must be able to enter every folder above it."
                            : ""));
        }
    }

    static String lastLines(String text) {
        List<String> lines = text.lines().filter(line -> !line.isBlank()).toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - 3), lines.size()));
    }
}
