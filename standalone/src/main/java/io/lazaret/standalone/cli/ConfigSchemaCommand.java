package io.lazaret.standalone.cli;

import io.lazaret.standalone.config.ConfigSchema;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "config-schema", description = "Print a JSON Schema of the configuration file, for an editor.")
public final class ConfigSchemaCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Override
    public void run() {
        spec.commandLine().getOut().println(ConfigSchema.json());
    }
}
