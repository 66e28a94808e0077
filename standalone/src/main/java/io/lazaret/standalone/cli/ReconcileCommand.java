package io.lazaret.standalone.cli;

import static java.util.stream.Collectors.joining;

import io.lazaret.control.proof.Reconciliations;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.text.Counts;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(
        name = "reconcile",
        description =
                "Compare a source with its targets, and wait for the verdict. With no argument, list the reports.",
        footer = "%nExits with 0 if every row is equal or explained, and otherwise with 1.")
public final class ReconcileCommand implements Callable<Integer> {
    private static final int POLL_MILLIS = 500;
    private static final int ROWS_SHOWN = 20;

    @Spec
    private CommandSpec spec;

    @Mixin
    private ApiClient api;

    @ArgGroup
    private @Nullable Action action;

    @Option(names = "--table", paramLabel = "SCHEMA.TABLE", description = "Compare only this table. May be repeated.")
    private @Nullable List<String> tables;

    @Option(names = "--json", description = "Print the report as JSON.")
    private boolean json;

    static final class Action {
        @Parameters(paramLabel = "SOURCE")
        private @Nullable String source;

        @Option(names = "--show", paramLabel = "ID", description = "Print this report.")
        private @Nullable Long show;

        @Option(
                names = "--heal",
                paramLabel = "ID",
                description = "Sync this report's unexplained rows, and check again.")
        private @Nullable Long heal;

        @Option(names = "--cancel", paramLabel = "ID")
        private @Nullable Long cancel;
    }

    @Override
    public Integer call() throws InterruptedException {
        PrintWriter out = spec.commandLine().getOut();
        if (tables != null && (action == null || action.source == null)) {
            throw LazaretException.invalid("BAD_RECONCILIATION", "--table needs a source. Nothing was started.");
        }
        if (action == null) {
            JsonNode runs = api.get("/reconciliations").path("items");
            out.println(
                    json
                            ? runs.toPrettyString()
                            : runs.valueStream().map(ReconcileCommand::headline).collect(joining("\n")));
            return 0;
        }
        JsonNode report = perform(action);
        String path = "/reconciliations/" + report.path("id").asLong();
        if (report.path("status").asString().equals("RUNNING")) {
            spec.commandLine().getErr().println(headline(report));
        }
        while (report.path("status").asString().equals("RUNNING")) {
            Thread.sleep(POLL_MILLIS);
            report = api.get(path);
        }
        if (json) {
            out.println(report.toPrettyString());
        } else {
            print(report, path, out);
        }
        return action.cancel != null
                        || Set.of("EQUAL", "EXPLAINED")
                                .contains(report.path("verdict").asString(""))
                ? 0
                : 1;
    }

    private JsonNode perform(Action chosen) {
        if (chosen.show != null) {
            return api.get("/reconciliations/" + chosen.show);
        }
        if (chosen.heal != null) {
            return api.post("/reconciliations/" + chosen.heal + "/healing", Map.of());
        }
        if (chosen.cancel != null) {
            return api.post("/reconciliations/" + chosen.cancel + "/cancel", Map.of());
        }
        return api.post("/reconciliations", new Reconciliations.Request(chosen.source, tables));
    }

    private void print(JsonNode report, String path, PrintWriter out) {
        out.println(headline(report));
        report.path("continuity")
                .forEach(leg -> out.printf(
                        "  %-24s %s%n",
                        leg.path("stage").asString(), leg.path("lsn").asString()));
        report.path("canaries")
                .forEach(canary -> out.printf(
                        "  canary to %s: %s%n",
                        canary.path("target").asString(), canary.path("timings").asString()));
        report.path("tables").forEach(table -> out.println(line(table)));
        if (report.path("unexplained_count").asLong(0) > 0) {
            out.println("Unexplained, with keys masked unless the contract says 'mask: none':");
            for (JsonNode row : api.get(path + "/differences?explanation=UNEXPLAINED&limit=" + ROWS_SHOWN)
                    .path("items")) {
                // As JSON strings, in which a key's control characters cannot steer the terminal.
                out.printf(
                        "  %s %s in %s: %s %s%n",
                        row.path("table").asString(),
                        row.path("key"),
                        row.path("target").asString(),
                        row.path("kind").asString(),
                        row.path("columns")
                                .valueStream()
                                .map(JsonNode::asString)
                                .collect(joining(", ")));
            }
            out.println("To sync them and check again: lazaret reconcile --heal "
                    + report.path("id").asLong());
        }
    }

    private static String line(JsonNode table) {
        JsonNode figures = table.path("figures");
        String detail = figures.isObject()
                ? figures.path("differences")
                        .propertyStream()
                        .map(count -> ", %s %s".formatted(count.getValue(), count.getKey()))
                        .collect(joining(
                                "", Counts.text(figures.at("/sums/source_rows").asLong(), "row"), ""))
                : table.path("cause").asString();
        return "  %-11s %s in %s: %s"
                .formatted(
                        table.path("verdict").asString(),
                        table.path("name").asString(),
                        table.path("target").asString(),
                        detail);
    }

    private static String headline(JsonNode run) {
        long unexplained = run.path("unexplained_count").asLong(0);
        return "Reconciliation %d of %s: %s%s%s"
                .formatted(
                        run.path("id").asLong(),
                        run.path("source").asString(),
                        run.path(run.hasNonNull("verdict") ? "verdict" : "status")
                                .asString(),
                        unexplained > 0 ? " (%d)".formatted(unexplained) : "",
                        run.hasNonNull("cause") ? ". " + run.path("cause").asString() : "");
    }
}
