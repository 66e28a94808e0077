package io.lazaret.standalone.cli;

import io.lazaret.standalone.backup.Backups;
import io.lazaret.standalone.backup.Manifest;
import io.lazaret.standalone.config.ConfigFile;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "backup",
        description = "Copy the store, the keys and the archive into a folder. Lazaret may be running.")
public final class BackupCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Parameters(index = "0", paramLabel = "FILE", description = "The configuration file.")
    private Path file;

    @Parameters(index = "1", paramLabel = "FOLDER", description = "A new or empty folder.")
    private Path folder;

    @Option(names = "--without-keys", description = "Leave the keys out, to keep them elsewhere.")
    private boolean withoutKeys;

    @Override
    public void run() {
        ConfigFile config = ConfigFile.load(file);
        Manifest manifest = new Backups(config, folder, !withoutKeys).take();
        PrintWriter out = spec.commandLine().getOut();
        out.printf(
                "%s holds %s as of %s.%n",
                folder, manifest.name(), manifest.takenAt().truncatedTo(ChronoUnit.SECONDS));
        out.println(
                withoutKeys
                        ? "It has no keys, and is of no use without them."
                        : "It has the keys too, so guard it as you guard the sources.");
    }
}
