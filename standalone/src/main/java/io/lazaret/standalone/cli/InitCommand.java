package io.lazaret.standalone.cli;

import static java.util.stream.Collectors.joining;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.disk.Disk;
import io.lazaret.standalone.config.DatabaseUrls;
import io.lazaret.standalone.config.StarterConfig;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "init", description = "Write a starting configuration for a database. Changes nothing in it.")
public final class InitCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "URL",
            description = "The source, as postgresql://user@host/db or a JDBC URL. The password may be in PGPASSWORD.")
    private String url;

    @Option(names = "--target", paramLabel = "URL", description = "The warehouse, in the same form.")
    private @Nullable String target;

    @Option(
            names = "--output",
            paramLabel = "FILE",
            defaultValue = "lazaret.yaml",
            description = "Default: ${DEFAULT-VALUE}.")
    private Path file;

    @Override
    public Integer call() throws IOException {
        var starter = new StarterConfig(DatabaseUrls.parse(url), target == null ? null : DatabaseUrls.parse(target));
        String text = starter.text();
        try {
            Files.writeString(Disk.createPrivateFile(file), text);
        } catch (FileAlreadyExistsException e) {
            throw LazaretException.invalid(
                    "FILE_EXISTS",
                    "%s exists, and was left as it is. Name another file with --output.".formatted(file));
        }
        spec.commandLine()
                .getOut()
                .printf(
                        """
                Wrote %1$s, with a login for each role. Next:
                  export %2$s
                  lazaret check %1$s
                  lazaret run %1$s
                """,
                        file,
                        starter.variables().stream().map(name -> name + "=...").collect(joining(" ")));
        return 0;
    }
}
