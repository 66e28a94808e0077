package io.lazaret.system.kit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.lazaret.standalone.Lazaret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process that a test or benchmark has started, with its output in a file. It never outlives this JVM. */
public final class Child implements AutoCloseable {
    private final Process process;
    private final Path log;

    public Child(List<String> command) {
        this(command, Scratch.folder("process").resolve("log"));
    }

    /** Its output is added to this file. */
    public Child(List<String> command, Path log) {
        this.log = log;
        try {
            process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Scratch.closeAtExit(this);
    }

    /** The command that runs a class of this JVM's class path in another. */
    public static List<String> java(Class<?> main, String... options) {
        return java(System.getProperty("java.class.path"), main.getName(), options);
    }

    public static List<String> java(String classPath, String main, String... options) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return with(with(List.of(java), options), "-cp", classPath, main);
    }

    /** The {@code lazaret} command, tuned for a short life. */
    public static List<String> lazaret() {
        return java(Lazaret.class, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmn128m", "-Xmx1g");
    }

    public static List<String> with(List<String> command, String... more) {
        return Stream.concat(command.stream(), Stream.of(more)).toList();
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    public String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Fails at once, with the end of the output, if the process has ended. */
    public void requireAlive() {
        if (!process.isAlive()) {
            String output = output();
            throw new IllegalStateException(
                    "The process has ended:\n" + output.substring(Math.max(0, output.length() - 3_000)));
        }
    }

    public void awaitOutput(String text) {
        await().atMost(Duration.ofMinutes(2)).failFast(this::requireAlive).until(() -> output().contains(text));
    }

    public int awaitExit() {
        return process.onExit().join().exitValue();
    }

    /** As kill -9 does. */
    public void kill() {
        process.destroyForcibly();
        awaitExit();
    }

    /** As Ctrl-C does. */
    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 1, TimeUnit.MINUTES).join();
        kill();
    }
}
