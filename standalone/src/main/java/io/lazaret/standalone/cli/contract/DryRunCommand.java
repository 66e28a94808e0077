package io.lazaret.standalone.cli.contract;

import io.lazaret.core.text.Counts;
import io.lazaret.standalone.cli.ApiClient;
import io.lazaret.store.contract.ContractFolder;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(
        name = "dry-run",
        description = "Show what a contract would newly fail and newly pass among recent and held records.")
final class DryRunCommand implements Runnable {
    private record Request(String text, @Nullable Integer limit) {}

    @Spec
    private CommandSpec spec;

    @Mixin
    private ApiClient api;

    @Parameters(
            paramLabel = "CONTRACT",
            description = "The contract's YAML file. Keep it out of the contracts folder until it is ready.")
    private Path file;

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "The most recent records, and the most held ones, to judge. Default: 10000.")
    private @Nullable Integer limit;

    @Override
    public void run() {
        JsonNode result = api.post(
                "/contracts/dry-runs", new Request(ContractFolder.readFile(file).text(), limit));
        print("recent", result.path("recent"));
        print("held", result.path("held"));
    }

    private void print(String kind, JsonNode comparison) {
        PrintWriter out = spec.commandLine().getOut();
        out.printf(
                Locale.ROOT,
                "%s: %,d would newly fail, %,d would newly pass, %,d would still fail.%n",
                Counts.text(comparison.path("judged").asLong(), kind + " record"),
                comparison.path("newly_fail").asLong(),
                comparison.path("newly_pass").asLong(),
                comparison.path("still_fail").asLong());
        for (String change : List.of("failing", "passing")) {
            for (JsonNode count : comparison.path(change)) {
                out.printf(
                        Locale.ROOT,
                        "%,9d  %s  %s  %s%n",
                        count.path("records").asLong(),
                        change,
                        count.path("code").asString(),
                        count.path("message").asString());
            }
        }
    }
}
