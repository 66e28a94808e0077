package io.lazaret.standalone.cli;

import java.net.http.HttpRequest.BodyPublishers;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(name = "alert", description = "Acknowledge or clear an alert that status lists, or test the webhook.")
public final class AlertCommand {
    @Spec
    private CommandSpec spec;

    @Command(description = "Say that you are dealing with it. It stays open until its cause is gone.")
    void acknowledge(@Mixin ApiClient api, @Parameters(paramLabel = "ID") long id) {
        JsonNode alert = api.post("/alerts/" + id + "/acknowledgement", Map.of());
        say("Alert %d is acknowledged by %s."
                .formatted(id, alert.path("acknowledged_by").asString()));
    }

    @Command(description = "Close it. It comes back if its cause does.")
    void clear(@Mixin ApiClient api, @Parameters(paramLabel = "ID") long id) {
        api.send("DELETE", "/alerts/" + id, "application/json", BodyPublishers.noBody());
        say("Alert %d is cleared.".formatted(id));
    }

    @Command(description = "Raise and clear a test alert, which the webhook is told of.")
    void test(@Mixin ApiClient api) {
        api.post("/alerts/test", Map.of());
        say("Two notices are on their way. If the webhook does not take them, lazaret status says why.");
    }

    private void say(String line) {
        spec.commandLine().getOut().println(line);
    }
}
