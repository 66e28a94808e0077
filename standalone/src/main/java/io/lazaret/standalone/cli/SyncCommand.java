package io.lazaret.standalone.cli;

import io.lazaret.control.operate.SyncRequest;
import io.lazaret.core.text.Counts;
import io.lazaret.core.text.Durations;
import io.lazaret.core.text.Sizes;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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

@Command(name = "sync", description = "Load a source, tables or a key range again. With no option, list the syncs.")
public final class SyncCommand implements Callable<Integer> {
    private static final int POLL_MILLIS = 1000;

    @Spec
    private CommandSpec spec;

    @Mixin
    private ApiClient api;

    @Parameters(paramLabel = "SOURCE")
    private String source;

    @ArgGroup
    private @Nullable Action action;

    @Option(names = "--from", description = "The lowest value of the table's leading key column.")
    private @Nullable String from;

    @Option(names = "--to", description = "The highest value.")
    private @Nullable String to;

    @Option(names = "--wait", description = "Show progress until the sync is in the targets.")
    private boolean waits;

    static final class Action {
        @Option(names = "--all", description = "Load every table. This also ends a halt.")
        private boolean all;

        @Option(names = "--table", paramLabel = "SCHEMA.TABLE", description = "Load this table. May be repeated.")
        private @Nullable List<String> tables;

        @Option(names = "--pause", paramLabel = "ID")
        private @Nullable Long pause;

        @Option(names = "--resume", paramLabel = "ID")
        private @Nullable Long resume;

        @Option(names = "--cancel", paramLabel = "ID")
        private @Nullable Long cancel;
    }

    @Override
    public Integer call() throws InterruptedException {
        String path = "/sources/" + ApiClient.encode(source) + "/syncs";
        PrintWriter out = spec.commandLine().getOut();
        if (action == null) {
            api.get(path).path("items").forEach(sync -> out.println(line(sync)));
            return 0;
        }
        JsonNode sync = perform(path, action);
        out.println(line(sync));
        while (waits && sync.path("status").asString().equals("RUNNING")) {
            Thread.sleep(POLL_MILLIS);
            sync = api.get(path + "/" + sync.path("id").asLong());
            out.println(line(sync));
        }
        return waits && !sync.path("status").asString().equals("DONE") ? 1 : 0;
    }

    private JsonNode perform(String path, Action chosen) {
        if (chosen.pause != null) {
            return api.post(path + "/" + chosen.pause + "/pause", Map.of());
        }
        if (chosen.resume != null) {
            return api.post(path + "/" + chosen.resume + "/resume", Map.of());
        }
        if (chosen.cancel != null) {
            return api.post(path + "/" + chosen.cancel + "/cancel", Map.of());
        }
        return api.post(path, new SyncRequest(chosen.all, chosen.tables, from, to));
    }

    static String line(JsonNode sync) {
        JsonNode left = sync.path("seconds_left");
        return String.format(
                Locale.ROOT,
                "Sync %d (%s): %s, %d%%, %s, %s%s",
                sync.path("id").asLong(),
                sync.path("reason").asString(),
                sync.path("status").asString(),
                sync.path("percent").asInt(),
                Counts.text(sync.path("rows").asLong(), "row"),
                Sizes.text(sync.path("bytes").asLong()),
                left.isNumber() ? ", about " + Durations.text(Duration.ofSeconds(left.asLong())) + " left" : "");
    }
}
