package io.lazaret.standalone.cli.admin;

import static io.lazaret.standalone.cli.Answers.time;

import io.lazaret.standalone.cli.ApiClient;
import java.net.http.HttpRequest.BodyPublishers;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(name = "token", description = "Issue, list and revoke API tokens.")
public final class TokenCommand {
    private record Request(String name, @Nullable Integer days) {}

    @Spec
    private CommandSpec spec;

    @Command(description = "Issue a token for yourself, and print it once.")
    void issue(
            @Mixin ApiClient api,
            @Parameters(paramLabel = "NAME", description = "What it is for.") String name,
            @Option(names = "--days", paramLabel = "DAYS", description = "How long it lasts. Default: 90.") @Nullable
                    Integer days) {
        spec.commandLine()
                .getOut()
                .println(api.post("/tokens", new Request(name, days))
                        .path("token")
                        .asString());
    }

    @Command(description = "List your live tokens.")
    void list(@Mixin ApiClient api, @Option(names = "--all", description = "Everyone's, for an admin.") boolean all) {
        for (JsonNode token :
                all ? api.get("/access").path("tokens") : api.get("/tokens").path("items")) {
            spec.commandLine()
                    .getOut()
                    .printf(
                            "Token %d of %s: %s; expires %s, last used %s%n",
                            token.path("id").asLong(),
                            token.path("user").asString(),
                            token.path("name").asString(),
                            token.hasNonNull("expires_at") ? time(token, "expires_at") : "never",
                            token.hasNonNull("last_used_at") ? time(token, "last_used_at") : "never");
        }
    }

    @Command(description = "Revoke one of your tokens, or as an admin anyone's.")
    void revoke(
            @Mixin ApiClient api, @Parameters(paramLabel = "ID", description = "From 'lazaret token list'.") long id) {
        api.send("DELETE", "/tokens/" + id, "application/json", BodyPublishers.noBody());
        spec.commandLine().getOut().printf("Token %d is revoked.%n", id);
    }
}
