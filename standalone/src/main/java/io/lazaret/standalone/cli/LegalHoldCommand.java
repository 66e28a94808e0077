package io.lazaret.standalone.cli;

import static io.lazaret.standalone.cli.Answers.time;

import java.io.PrintWriter;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(name = "legal-hold", description = "Keep everything of a source from expiring and from being erased.")
public final class LegalHoldCommand {
    @Spec
    private CommandSpec spec;

    @Command(name = "place", description = "Place a legal hold on a source or a stream.")
    void place(
            @Parameters(paramLabel = "SOURCE") String source,
            @Option(
                            names = "--reason",
                            required = true,
                            paramLabel = "TEXT",
                            description = "The matter, for the audit trail.")
                    String reason,
            @Mixin ApiClient api) {
        print(api.post("/legal-holds", Map.of("source", source, "reason", reason)));
    }

    @Command(name = "release", description = "End a legal hold. What has outlived its retention is then deleted.")
    void release(
            @Parameters(paramLabel = "ID", description = "Its number, from 'lazaret legal-hold list'.") long id,
            @Option(names = "--reason", required = true, paramLabel = "TEXT", description = "Why, for the audit trail.")
                    String reason,
            @Mixin ApiClient api) {
        api.post("/legal-holds/" + id + "/release", Map.of("reason", reason));
        out().printf("Legal hold %d is released.%n", id);
    }

    @Command(name = "list", description = "List the legal holds in force.")
    void list(@Mixin ApiClient api) {
        JsonNode holds = api.get("/retention").path("legal_holds");
        if (holds.isEmpty()) {
            out().println("No source is under a legal hold.");
        }
        holds.forEach(this::print);
    }

    private void print(JsonNode hold) {
        out().printf(
                        "Legal hold %s on %s, placed by %s at %s: %s%n",
                        hold.path("id"),
                        hold.path("source").asString(),
                        hold.path("placed_by").asString(),
                        time(hold, "placed_at"),
                        hold.path("reason").asString());
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
