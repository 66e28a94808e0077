package io.lazaret.standalone.cli;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(
        name = "ledger",
        description = "Show what became of every record, by source or stream, day and target.",
        footer = "%nExits with 1 if a target has counted more than validation.")
public final class LedgerCommand implements Callable<Integer> {
    private static final List<String> NAMES = List.of("day", "source", "kind", "target");
    private static final List<String> COUNTS = List.of(
            "intake",
            "applied",
            "superseded",
            "duplicate",
            "held",
            "dropped",
            "erased",
            "in_flight",
            "surplus",
            "repaired");

    @Spec
    private CommandSpec spec;

    @Mixin
    private ApiClient api;

    @Parameters(paramLabel = "NAME", defaultValue = "", description = "A source or stream. Default: all.")
    private String source;

    @Option(names = "--from", paramLabel = "DAY", defaultValue = "", description = "Default: six days before --to.")
    private String from;

    @Option(names = "--to", paramLabel = "DAY", defaultValue = "", description = "Default: today, in UTC.")
    private String to;

    @Override
    public Integer call() {
        JsonNode statement = api.get("/ledger?source=%s&from=%s&to=%s"
                .formatted(ApiClient.encode(source), ApiClient.encode(from), ApiClient.encode(to)));
        List<String> columns = Stream.concat(NAMES.stream(), COUNTS.stream()).toList();
        String format = columns.stream()
                .map(column -> (NAMES.contains(column) ? "%-" : "%") + width(column, statement.path("items")) + "s")
                .collect(joining("  ", "", "%n"));
        PrintWriter out = spec.commandLine().getOut();
        out.printf(format, columns.toArray());
        for (JsonNode line : statement.path("items")) {
            out.printf(
                    format,
                    columns.stream().map(column -> line.path(column).asString()).toArray());
        }
        return statement.path("balanced").asBoolean() ? 0 : 1;
    }

    private static int width(String column, JsonNode lines) {
        return lines.valueStream()
                .mapToInt(line -> line.path(column).asString().length())
                .reduce(column.length(), Math::max);
    }
}
