package io.lazaret.standalone.cli;

import io.lazaret.control.schema.ShadowTables;
import io.lazaret.core.schema.Mapping;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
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

@Command(
        name = "shadow",
        description = "Rebuild a table beside the live one, compare the two, promote it, and roll back.")
public final class ShadowCommand {
    private static final int POLL_MILLIS = 500;

    @Spec
    private CommandSpec spec;

    static final class Wish {
        @Option(names = "--target", description = "Needed where the table has several.")
        private @Nullable String target;

        @Option(names = "--contract-version", paramLabel = "NUMBER", description = "Default: whichever is in force.")
        private @Nullable Integer version;

        @Option(
                names = "--rename",
                paramLabel = "COLUMN=NAME",
                description = "With none of these three, the live table's mapping.")
        private Map<String, String> rename = new LinkedHashMap<>();

        @Option(names = "--retype", paramLabel = "COLUMN=TYPE")
        private Map<String, String> retype = new LinkedHashMap<>();

        @Option(names = "--omit", paramLabel = "COLUMN")
        private List<String> omit = new ArrayList<>();

        @Option(names = "--unmapped", description = "The source's own columns, whatever the live table has.")
        private boolean unmapped;

        ShadowTables.Request of(String source, String table) {
            var mapping = new Mapping(rename, omit, retype);
            return new ShadowTables.Request(
                    source, table, target, version, mapping.equals(Mapping.NONE) && !unmapped ? null : mapping);
        }
    }

    @Command(description = "Start a shadow. A sync fills it.")
    void start(
            @Mixin ApiClient api,
            @Parameters(paramLabel = "SOURCE") String source,
            @Parameters(paramLabel = "SCHEMA.TABLE") String table,
            @Mixin Wish wish,
            @Option(names = "--wait", description = "Return once it is filled.") boolean waits)
            throws InterruptedException {
        JsonNode shadow = api.post("/shadows", wish.of(source, table));
        while (waits && shadow.path("status").asString().equals("BUILDING")) {
            Thread.sleep(POLL_MILLIS);
            shadow = api.get("/shadows/" + shadow.path("id"));
        }
        print(shadow);
    }

    @Command(description = "List the latest shadows.")
    void list(@Mixin ApiClient api) {
        JsonNode shadows = api.get("/shadows").path("items");
        shadows.forEach(this::print);
        if (shadows.isEmpty()) {
            out().println("No table has had a shadow.");
        }
    }

    @Command(description = "Read both tables, and show what differs.")
    void compare(@Mixin ApiClient api, @Parameters(paramLabel = "ID") long id) {
        JsonNode difference = act(api, id, "comparison", Map.of()).path("difference");
        out().printf(
                        "  %s live rows, %s beside them: %s only live, %s only beside, %s with other values%n",
                        difference.path("live_rows"),
                        difference.path("shadow_rows"),
                        difference.path("only_in_live"),
                        difference.path("only_in_shadow"),
                        difference.path("changed_rows"));
        for (JsonNode column : difference.path("columns")) {
            if (!column.path("live").equals(column.path("shadow"))
                    || column.path("changed_rows").asLong() > 0) {
                out().printf(
                                "  %s -> %s; rows that differ: %s%n",
                                column.path("live").asString("none"),
                                column.path("shadow").asString("none"),
                                column.path("changed_rows"));
            }
        }
        difference
                .path("only_on_live")
                .forEach(addition -> out().println("  The live table alone has " + addition.asString()));
    }

    @Command(description = "Make the shadow the live table, in one transaction.")
    void promote(
            @Mixin ApiClient api,
            @Parameters(paramLabel = "ID") long id,
            @Option(names = "--reason", paramLabel = "TEXT", required = true) String reason) {
        act(api, id, "promotion", Map.of("reason", reason));
    }

    @Command(description = "Make the former table live again.")
    void rollback(
            @Mixin ApiClient api,
            @Parameters(paramLabel = "ID") long id,
            @Option(names = "--reason", paramLabel = "TEXT", required = true) String reason) {
        act(api, id, "rollback", Map.of("reason", reason));
    }

    @Command(description = "Drop whichever table is not live. After a promotion that gives up the way back.")
    void end(@Mixin ApiClient api, @Parameters(paramLabel = "ID") long id) {
        act(api, id, "ending", Map.of());
    }

    private JsonNode act(ApiClient api, long id, String action, Map<String, String> body) {
        JsonNode shadow = api.post("/shadows/%d/%s".formatted(id, action), body);
        print(shadow);
        return shadow;
    }

    private void print(JsonNode shadow) {
        out().printf(
                        "Shadow %s is %s: %s.%s in %s%n",
                        shadow.path("id"),
                        shadow.path("status").asString(),
                        shadow.path("source").asString(),
                        shadow.path("table").asString(),
                        shadow.path("target").asString());
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
