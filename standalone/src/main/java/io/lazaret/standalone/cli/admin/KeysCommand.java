package io.lazaret.standalone.cli.admin;

import static io.lazaret.standalone.cli.Answers.time;

import io.lazaret.standalone.cli.ApiClient;
import java.io.PrintWriter;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(name = "keys", description = "See and rotate the keys, with an admin's token.")
public final class KeysCommand {
    @Spec
    private CommandSpec spec;

    @Command(description = "Show the generation of the data keys, and which master key wraps them.")
    void status(@Mixin ApiClient api) {
        print(api.get("/keys"));
    }

    @Command(
            description =
                    "Seal with new data keys from now on, and wrap them with the first master key. Nothing stops.")
    void rotate(@Mixin ApiClient api) {
        print(api.post("/keys/rotation", Map.of()));
        spec.commandLine()
                .getOut()
                .println("Back up the keys folder now: earlier copies no longer start this installation.");
    }

    private void print(JsonNode keys) {
        PrintWriter out = spec.commandLine().getOut();
        out.printf(
                "The data keys are at generation %d, made %s. The master key is %s.%n",
                keys.path("generation").asInt(),
                time(keys, "made_at"),
                keys.path("master_key_mounted").asBoolean() ? "mounted" : "in the data folder");
        if (!keys.path("under_first_master_key").asBoolean()) {
            out.println("The first master key does not wrap them yet. Rotate before you remove any other.");
        } else if (keys.path("master_keys").asInt() > 1) {
            out.println("The first master key wraps them, so the others can be removed.");
        }
    }
}
