package io.lazaret.standalone.cli;

import io.lazaret.core.text.Durations;
import io.lazaret.core.text.Sizes;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(
        name = "status",
        description = "Show every source, running sync and open alert. Exits with 1 if one needs a person.")
public final class StatusCommand implements Callable<Integer> {
    private static final Set<String> WELL = Set.of("LIVE", "SYNCING", "RETIRING", "RETIRED");

    @Spec
    private CommandSpec spec;

    @Mixin
    private ApiClient api;

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        boolean well = true;
        for (JsonNode source : api.get("/sources").path("items")) {
            print(source, out);
            well &= WELL.contains(source.path("status").asString());
            api.get("/sources/" + source.path("name").asString() + "/syncs")
                    .path("items")
                    .valueStream()
                    .filter(sync -> sync.path("status").asString().matches("RUNNING|PAUSED"))
                    .forEach(sync -> out.println("  " + SyncCommand.line(sync)));
        }
        JsonNode alerts = api.get("/alerts").path("items");
        alerts.forEach(alert -> out.printf(
                "ALERT %s %s: %s%n",
                alert.path("source").asString(),
                alert.path("code").asString(),
                alert.path("message").asString()));
        out.println(alerts.isEmpty() ? "No alert is open." : "Open alerts: " + alerts.size());
        return well && alerts.isEmpty() ? 0 : 1;
    }

    static void print(JsonNode source, PrintWriter out) {
        out.printf(
                "%s is %s, with %d tables%n",
                source.path("name").asString(),
                source.path("status").asString(),
                source.path("tables").size());
        out.print(source.path("cause").asString("").indent(2));
        for (JsonNode target : source.path("targets")) {
            JsonNode through = target.path("complete_through");
            out.printf(
                    "  %s: %s%n",
                    target.path("name").asString(),
                    through.isString()
                            ? "complete up to "
                                    + Durations.text(Duration.between(Instant.parse(through.asString()), Instant.now()))
                                    + " ago"
                            : "nothing yet");
        }
        JsonNode wal = source.path("wal");
        if (wal.isObject()) {
            out.printf(
                    "  WAL: %s kept of a budget of %s, %s not yet in Kafka%n",
                    Sizes.text(wal.path("retained_bytes").asLong()),
                    Sizes.text(wal.path("budget_bytes").asLong()),
                    Sizes.text(wal.path("lag_bytes").asLong()));
        }
        source.path("tables")
                .valueStream()
                .filter(table -> table.path("cause").isString())
                .forEach(table -> out.printf(
                        "  %s is %s: %s%n",
                        table.path("name").asString(),
                        table.path("status").asString(),
                        table.path("cause").asString()));
        out.flush();
    }
}
