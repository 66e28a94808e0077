package io.lazaret.standalone.cli;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(name = "source", description = "Pause, resume or retire a source, or release its slot.")
public final class SourceCommand {
    @Spec
    private CommandSpec spec;

    @Command(description = "Hold a source's changes in Kafka. Capture goes on, so no WAL piles up.")
    void pause(
            @Mixin ApiClient api,
            @Parameters(paramLabel = "SOURCE") String source,
            @Option(names = "--reason", paramLabel = "TEXT", required = true) String reason) {
        post(api, source, "pause", Map.of("reason", reason));
    }

    @Command(description = "End a pause.")
    void resume(@Mixin ApiClient api, @Parameters(paramLabel = "SOURCE") String source) {
        post(api, source, "resume", Map.of());
    }

    @Command(name = "release-slot", description = "Drop the slot to free the source's WAL. It then needs a full sync.")
    void releaseSlot(
            @Mixin ApiClient api,
            @Parameters(paramLabel = "SOURCE") String source,
            @Option(names = "--reason", paramLabel = "TEXT", required = true) String reason) {
        post(api, source, "slot-release", Map.of("reason", reason));
    }

    @Command(description = "Drain a source and drop its slot and publication, or do so for one table.")
    void retire(
            @Mixin ApiClient api,
            @Parameters(paramLabel = "SOURCE") String source,
            @Option(names = "--table", paramLabel = "SCHEMA.TABLE") @Nullable String table) {
        post(api, source, "retirement", table == null ? Map.of() : Map.of("table", table));
    }

    private void post(ApiClient api, String source, String action, Map<String, String> body) {
        JsonNode status = api.post("/sources/" + ApiClient.encode(source) + "/" + action, body);
        print(source, status);
        status.path("tables")
                .valueStream()
                .filter(table -> table.path("name").asString().equals(body.get("table")))
                .forEach(table -> print(table.path("name").asString(), table));
    }

    private void print(String name, JsonNode status) {
        String line = "%s is %s. %s"
                .formatted(
                        name,
                        status.path("status").asString(),
                        status.path("cause").asString(""));
        spec.commandLine().getOut().println(line.strip());
    }
}
