package io.lazaret.standalone.cli.contract;

import static io.lazaret.standalone.cli.Answers.time;

import io.lazaret.standalone.cli.ApiClient;
import java.io.PrintWriter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

/** The commands over the versions that a running Lazaret keeps. */
final class VersionCommands {
    private static final String NAME = "The stream, or the table as its contract names it.";

    private VersionCommands() {}

    private static String path(String name) {
        return "/contracts/" + ApiClient.encode(name);
    }

    @Command(name = "list", description = "List the contracts in force, or the versions of one.")
    static final class ListCommand implements Runnable {
        @Spec
        private CommandSpec spec;

        @Mixin
        private ApiClient api;

        @Parameters(arity = "0..1", paramLabel = "NAME", description = NAME)
        private @Nullable String name;

        @Override
        public void run() {
            PrintWriter out = spec.commandLine().getOut();
            if (name != null) {
                JsonNode contract = api.get(path(name));
                for (JsonNode version : contract.path("versions")) {
                    boolean inForce = version.path("version").equals(contract.path("version"));
                    out.printf(
                            "version %s  %s%s%n",
                            version.path("version"), time(version, "created_at"), inForce ? "  in force" : "");
                }
                return;
            }
            JsonNode contracts = api.get("/contracts").path("items");
            if (contracts.isEmpty()) {
                out.println("No contract is in force.");
            }
            for (JsonNode contract : contracts) {
                String rollback = contract.path("rolled_back").asBoolean()
                        ? ", rolled back from " + contract.path("latest_version")
                        : "";
                out.printf("%s  version %s%s%n", contract.path("name").asString(), contract.path("version"), rollback);
            }
        }
    }

    @Command(name = "diff", description = "Compare two versions of a contract, by default the last two.")
    static final class DiffCommand implements Runnable {
        @Spec
        private CommandSpec spec;

        @Mixin
        private ApiClient api;

        @Parameters(paramLabel = "NAME", description = NAME)
        private String name;

        @Option(names = "--from", paramLabel = "VERSION", description = "The older version.")
        private @Nullable Integer from;

        @Option(names = "--to", paramLabel = "VERSION", description = "The newer version.")
        private @Nullable Integer to;

        @Override
        public void run() {
            PrintWriter out = spec.commandLine().getOut();
            JsonNode diff = api.get("%s/diff?from=%s&to=%s"
                    .formatted(path(name), Objects.toString(from, ""), Objects.toString(to, "")));
            out.printf("--- version %s%n+++ version %s%n", diff.path("from"), diff.path("to"));
            for (JsonNode line : diff.path("lines")) {
                String mark = switch (line.path("edit").asString()) {
                    case "ADDED" -> "+";
                    case "REMOVED" -> "-";
                    default -> " ";
                };
                out.println(mark + line.path("text").asString());
            }
        }
    }

    @Command(
            name = "rollback",
            description = "Put an earlier version in force until the contract's file changes again.")
    static final class RollbackCommand implements Runnable {
        private record Request(@Nullable Integer version, String reason) {}

        @Spec
        private CommandSpec spec;

        @Mixin
        private ApiClient api;

        @Parameters(paramLabel = "NAME", description = NAME)
        private String name;

        @Option(names = "--to", paramLabel = "VERSION", description = "Default: the one that was in force before.")
        private @Nullable Integer version;

        @Option(names = "--reason", required = true, description = "Why, for the audit trail.")
        private String reason;

        @Override
        public void run() {
            JsonNode contract = api.post(path(name) + "/rollback", new Request(version, reason));
            spec.commandLine()
                    .getOut()
                    .printf("Version %s of %s is in force until its file changes.%n", contract.path("version"), name);
        }
    }
}
