package io.lazaret.standalone.cli;

import static io.lazaret.standalone.cli.Answers.text;

import io.lazaret.control.schema.SchemaDecisions.ColumnRequest;
import io.lazaret.control.schema.SchemaDecisions.Request;
import io.lazaret.core.schema.Decision.Choice;
import io.lazaret.core.schema.Decision.Fate;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(name = "schema", description = "See and approve schema changes, and drain a table before its key changes.")
public final class SchemaCommand {
    private static final int POLL_MILLIS = 500;

    @Spec
    private CommandSpec spec;

    static final class Columns {
        @Option(
                names = "--rename",
                paramLabel = "OLD=NEW",
                description = "Rename a column. Each of these may be repeated.")
        private Map<String, String> renamed = new LinkedHashMap<>();

        @Option(names = "--keep-as-null", paramLabel = "COLUMN")
        private List<String> nulled = new ArrayList<>();

        @Option(names = "--drop", paramLabel = "COLUMN")
        private List<String> dropped = new ArrayList<>();

        @Option(names = "--retype", paramLabel = "COLUMN")
        private List<String> retyped = new ArrayList<>();

        List<ColumnRequest> chosen() {
            var chosen = new ArrayList<ColumnRequest>();
            renamed.forEach((old, now) -> chosen.add(new ColumnRequest(old, Fate.RENAME, now)));
            nulled.forEach(name -> chosen.add(new ColumnRequest(name, Fate.KEEP_AS_NULL, null)));
            dropped.forEach(name -> chosen.add(new ColumnRequest(name, Fate.DROP, null)));
            retyped.forEach(name -> chosen.add(new ColumnRequest(name, Fate.RETYPE, null)));
            return chosen;
        }
    }

    @Command(description = "List the latest schema changes.")
    void list(@Mixin ApiClient api) {
        JsonNode changes = api.get("/schema-changes").path("items");
        changes.forEach(change -> out().println(line(change)));
        if (changes.isEmpty()) {
            out().println("No change has needed a decision.");
        }
    }

    @Command(description = "Show a change's difference and choices.")
    void show(@Mixin ApiClient api, @Parameters(paramLabel = "ID") long id) {
        print(api.get("/schema-changes/" + id));
    }

    @Command(description = "Migrate the targets as chosen, and replay the held records. It needs an approver's token.")
    void approve(
            @Mixin ApiClient api,
            @Parameters(paramLabel = "ID") long id,
            @Option(
                            names = "--table",
                            paramLabel = "CHOICE",
                            description = "One of ${COMPLETION-CANDIDATES}. Default: MIGRATE.")
                    @Nullable
                    Choice choice,
            @Mixin Columns columns,
            @Option(names = "--reason", paramLabel = "TEXT", required = true) String reason) {
        print(api.post(
                "/schema-changes/" + id + "/approval",
                new Request(Objects.requireNonNullElse(choice, Choice.MIGRATE), columns.chosen(), reason)));
    }

    @Command(
            description =
                    "Wait until all that a table's writers have written is in the targets. Exits with 1 if records are held.")
    int drain(
            @Mixin ApiClient api,
            @Parameters(paramLabel = "SOURCE") String source,
            @Parameters(paramLabel = "SCHEMA.TABLE") String table)
            throws InterruptedException {
        String path = "/sources/" + ApiClient.encode(source) + "/drain";
        JsonNode drain = api.post(path, Map.of("table", table));
        String query = "?table=%s&position=%s"
                .formatted(
                        ApiClient.encode(table),
                        ApiClient.encode(drain.path("position").asString()));
        JsonNode shown = null;
        while (true) {
            JsonNode waits = drain.path("waits_for");
            if (!waits.equals(shown)) {
                waits.forEach(wait -> out().println(wait.asString()));
                shown = waits;
            }
            if (drain.path("complete").asBoolean()) {
                out().printf(
                                "%s has drained up to %s.%n",
                                table, drain.path("position").asString());
                return 0;
            }
            if (waits.size() == 1 && drain.path("open_records").asLong() > 0) {
                return 1;
            }
            Thread.sleep(POLL_MILLIS);
            drain = api.get(path + query);
        }
    }

    private void print(JsonNode change) {
        out().println(line(change));
        for (JsonNode column : change.path("columns")) {
            if (!text(column, "change").equals("SAME")) {
                out().printf(
                                "  %-8s %s: %s -> %s%n",
                                text(column, "change"),
                                text(column, "name"),
                                column.path("before").asString("none"),
                                column.path("after").asString("none"));
            }
        }
        change.path("warnings").forEach(warning -> out().println(warning.asString()));
        change.path("waits_for").forEach(wait -> out().println(wait.asString()));
        if (!change.hasNonNull("approval")) {
            out().printf(
                            "The table's choices are %s. This loses least:%n  lazaret schema approve %s%s --reason TEXT%n",
                            String.join(
                                    ", ",
                                    change.path("choices")
                                            .valueStream()
                                            .map(JsonNode::asString)
                                            .toList()),
                            change.path("id"),
                            optionsOf(change.path("suggestion")));
        }
    }

    private static String optionsOf(JsonNode decision) {
        var options =
                new StringBuilder(decision.path("columns").isEmpty() ? " --table " + text(decision, "choice") : "");
        for (JsonNode column : decision.path("columns")) {
            String value = text(column, "name") + (column.hasNonNull("to") ? "=" + text(column, "to") : "");
            options.append(" --%s %s"
                    .formatted(
                            text(column, "choice").toLowerCase(Locale.ROOT).replace('_', '-'),
                            value.matches("\\w[\\w=]*") ? value : "'" + value.replace("'", "'\\''") + "'"));
        }
        return options.toString();
    }

    private static String line(JsonNode change) {
        return "Schema change %s is %s: %s.%s: %s (%s held; owner %s)"
                .formatted(
                        change.path("id"),
                        text(change, "status"),
                        text(change, "source"),
                        text(change, "table"),
                        text(change, "summary"),
                        change.path("open_records"),
                        text(change, "owner"));
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
