package io.lazaret.standalone.cli;

import io.lazaret.standalone.backup.Backups;
import io.lazaret.standalone.backup.Manifest;
import io.lazaret.standalone.config.ConfigFile;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "restore",
        description = "Put a backup into an empty store and the data folder. Lazaret must be stopped.")
public final class RestoreCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Parameters(index = "0", paramLabel = "FILE", description = "The configuration file.")
    private Path file;

    @Parameters(index = "1", paramLabel = "FOLDER", description = "The backup.")
    private Path folder;

    @Option(names = "--without-keys", description = "Keep the keys that are in the data folder.")
    private boolean withoutKeys;

    @Option(names = "--check", description = "Only check that the backup is whole.")
    private boolean check;

    @Override
    public void run() {
        var backups = new Backups(ConfigFile.load(file), folder, !withoutKeys);
        Manifest manifest = check ? backups.verify() : backups.restore();
        spec.commandLine()
                .getOut()
                .printf(
                        check ? "The backup of %s as of %s is whole.%n" : """
                        Restored %s as of %s.
                        If it ran after that, the next run halts its sources and streams, and lazaret status says how to go on.
                        """,
                        manifest.name(),
                        manifest.takenAt().truncatedTo(ChronoUnit.SECONDS));
    }
}
