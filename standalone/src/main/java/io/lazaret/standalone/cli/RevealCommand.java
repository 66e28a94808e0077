package io.lazaret.standalone.cli;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(name = "reveal", description = "See held records unmasked, once someone else has granted it.")
public final class RevealCommand {
    private record Request(
            List<Long> recordIds, String reason, @Nullable Integer minutes) {}

    @Spec
    private CommandSpec spec;

    @Command(description = "Ask to see some records.")
    void ask(
            @Mixin ApiClient api,
            @Parameters(paramLabel = "RECORD", arity = "1..*", description = "Their numbers.") List<Long> records,
            @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "Why, for whoever decides.")
                    String reason,
            @Option(names = "--minutes", paramLabel = "N", description = "How long. Default: 15.") @Nullable
                    Integer minutes) {
        print(api.post("/reveals", new Request(records, reason, minutes)));
    }

    @Command(description = "List the newest of your reveals, and of those that you could decide on.")
    void list(@Mixin ApiClient api) {
        api.get("/reveals").path("items").forEach(this::print);
    }

    @Command(description = "Grant someone else's request. Its time runs from now.")
    void grant(@Mixin ApiClient api, @Parameters(paramLabel = "REVEAL") long id) {
        print(api.post("/reveals/" + id + "/grant", Map.of()));
    }

    @Command(description = "Refuse someone else's request.")
    void refuse(@Mixin ApiClient api, @Parameters(paramLabel = "REVEAL") long id) {
        print(api.post("/reveals/" + id + "/refusal", Map.of()));
    }

    @Command(description = "Withdraw a request, or end a grant early.")
    void end(@Mixin ApiClient api, @Parameters(paramLabel = "REVEAL") long id) {
        print(api.post("/reveals/" + id + "/end", Map.of()));
    }

    @Command(description = "Print one record unmasked. The view is audited.")
    void show(
            @Mixin ApiClient api,
            @Parameters(index = "0", paramLabel = "REVEAL") long id,
            @Parameters(index = "1", paramLabel = "RECORD") long record) {
        spec.commandLine()
                .getOut()
                .println(api.get("/reveals/" + id + "/records/" + record).toPrettyString());
    }

    private void print(JsonNode reveal) {
        spec.commandLine()
                .getOut()
                .printf(
                        "Reveal %d is %s: records %s for %s, %d minutes: %s%n",
                        reveal.path("id").asLong(),
                        reveal.path("status").asString(),
                        reveal.path("record_ids"),
                        reveal.path("requester").asString(),
                        reveal.path("minutes").asInt(),
                        reveal.path("reason").asString());
    }
}
