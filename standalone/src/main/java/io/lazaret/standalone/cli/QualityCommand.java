package io.lazaret.standalone.cli;

import io.lazaret.core.text.Shares;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(name = "quality", description = "Show what passed, was held and was dropped in a source or stream, and why.")
public final class QualityCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Mixin
    private ApiClient api;

    @Parameters(paramLabel = "NAME", description = "A source or stream.")
    private String source;

    @Option(names = "--from", paramLabel = "DAY", defaultValue = "", description = "Default: six days before --to.")
    private String from;

    @Option(names = "--to", paramLabel = "DAY", defaultValue = "", description = "Default: today, in UTC.")
    private String to;

    @Override
    public void run() {
        JsonNode report = api.get("/quality/%s?from=%s&to=%s"
                .formatted(ApiClient.encode(source), ApiClient.encode(from), ApiClient.encode(to)));
        PrintWriter out = spec.commandLine().getOut();
        out.printf(
                "%s from %s to %s: %s%n",
                source, report.path("from").asString(), report.path("to").asString(), volume(report.path("total")));
        out.printf(
                "Of the held, %,d have been dropped by a decision.%n",
                report.path("dropped_by_decision").asLong());
        report.path("days")
                .forEach(day -> out.printf("  %s: %s%n", day.path("day").asString(), volume(day.path("volume"))));
        for (JsonNode reason : report.path("reasons")) {
            out.printf(
                    "%8s %s in %s (schema version %d, rule version %d): %,d held, %,d dropped, %,d warned%n",
                    Shares.text(reason.path("share").asDouble()),
                    reason.path("code").asString(),
                    reason.path("table").asString(),
                    reason.path("schema_version").asInt(),
                    reason.path("rule_version").asInt(),
                    reason.path("held").asLong(),
                    reason.path("dropped").asLong(),
                    reason.path("warned").asLong());
        }
    }

    static String volume(JsonNode volume) {
        JsonNode rate = volume.path("valid_rate");
        return "%,d in, %s%,d held, %,d dropped"
                .formatted(
                        volume.path("intake").asLong(),
                        rate.isNumber() ? Shares.text(rate.asDouble()) + " valid, " : "",
                        volume.path("held").asLong(),
                        volume.path("dropped").asLong());
    }
}
