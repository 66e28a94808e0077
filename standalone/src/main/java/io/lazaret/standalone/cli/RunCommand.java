package io.lazaret.standalone.cli;

import io.lazaret.control.security.FirstAdmin;
import io.lazaret.standalone.config.ConfigFile;
import io.lazaret.standalone.run.Foreground;
import io.lazaret.standalone.run.LazaretServer;
import io.lazaret.standalone.run.Service;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "run", description = "Run the services, with an embedded Kafka and store unless FILE names others.")
public final class RunCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "The configuration file.")
    private Path file;

    @Option(
            names = "--only",
            paramLabel = "SERVICE",
            split = ",",
            description = "Run only these: ${COMPLETION-CANDIDATES}.")
    private Set<Service> only = EnumSet.noneOf(Service.class);

    @Override
    public Integer call() throws Exception {
        ConfigFile config = ConfigFile.load(file);
        return Foreground.run(running -> {
            Set<Service> services = only.isEmpty() ? Service.all() : only;
            var server = running.add(LazaretServer.start(config, services));
            if (services.contains(Service.UI)) {
                server.bean(FirstAdmin.class)
                        .offer()
                        .ifPresent(password -> spec.commandLine()
                                .getOut()
                                .printf(
                                        "No users are configured. Sign in as %s with this password, which works once: %s%n",
                                        FirstAdmin.NAME, password));
            }
            spec.commandLine().getOut().println("Lazaret is ready at " + server.url());
        });
    }
}
