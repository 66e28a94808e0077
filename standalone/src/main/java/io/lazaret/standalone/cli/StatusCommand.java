package io.lazaret.standalone.cli;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(
        name = "status",
        description = "Show on one screen whether the targets are fresh and right, what blocks, and the open alerts.",
        footer =
                "%nExits with 1 if something blocks, rows are unexplained, the webhook fails, or an alert is not acknowledged.")
public final class StatusCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Mixin
    private ApiClient api;

    @Option(names = "--json", description = "Print the overview as the API gives it.")
    private boolean json;

    @Override
    public Integer call() {
        JsonNode overview = api.get("/overview");
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            out.println(overview.toPrettyString());
        } else {
            new StatusScreen(overview).lines().forEach(out::println);
        }
        return overview.path("needs_attention").asBoolean() ? 1 : 0;
    }
}
