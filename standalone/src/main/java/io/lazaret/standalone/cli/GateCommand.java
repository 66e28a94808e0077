package io.lazaret.standalone.cli;

import static io.lazaret.standalone.cli.Answers.text;
import static io.lazaret.standalone.cli.Answers.time;

import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(
        name = "gate",
        description = "See the quality gates, and release one that has tripped.",
        subcommands = {GateCommand.ListCommand.class, GateCommand.ReleaseCommand.class})
public final class GateCommand {
    @Command(name = "list", description = "List the gates and their open trips.")
    static final class ListCommand implements Runnable {
        @Spec
        private CommandSpec spec;

        @Mixin
        private ApiClient api;

        @Override
        public void run() {
            PrintWriter out = spec.commandLine().getOut();
            JsonNode overview = api.get("/gates");
            for (JsonNode gate : overview.path("gates")) {
                out.printf(
                        "%s: %s when %s (sources: %s)%n",
                        text(gate, "name"), text(gate, "action"), text(gate, "condition"), text(gate, "source"));
            }
            List<JsonNode> open = overview.path("trips")
                    .valueStream()
                    .filter(trip -> !trip.hasNonNull("released_at"))
                    .toList();
            out.println(open.isEmpty() ? "\nNo gate has tripped." : "");
            for (JsonNode trip : open) {
                out.printf(
                        "Trip %s: %s of %s by gate %s since %s: %s%n",
                        trip.path("id"),
                        text(trip, "action"),
                        text(trip, "source"),
                        text(trip, "gate"),
                        time(trip, "tripped_at"),
                        text(trip, "cause"));
            }
        }
    }

    @Command(name = "release", description = "End a trip, and with it the pause and the alert.")
    static final class ReleaseCommand implements Runnable {
        private record Request(String reason, @Nullable Integer graceMinutes) {}

        @Spec
        private CommandSpec spec;

        @Mixin
        private ApiClient api;

        @Parameters(paramLabel = "TRIP", description = "Its number, from 'lazaret gate list'.")
        private long trip;

        @Option(names = "--reason", required = true, description = "Why, for the audit trail.")
        private String reason;

        @Option(
                names = "--grace",
                paramLabel = "MINUTES",
                description = "How long the gate then looks away. Default: as the gate says.")
        private @Nullable Integer grace;

        @Override
        public void run() {
            JsonNode released = api.post("/gates/trips/" + trip + "/release", new Request(reason, grace));
            spec.commandLine()
                    .getOut()
                    .printf("Released gate %s for %s.%n", text(released, "gate"), text(released, "source"));
        }
    }
}
