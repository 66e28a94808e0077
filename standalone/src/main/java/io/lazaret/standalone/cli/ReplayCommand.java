package io.lazaret.standalone.cli;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

/** {@code lazaret replay}. */
@Command(name = "replay", description = "Start, watch and cancel replays of approved repairs and of the archive.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class ReplayCommand {
    private static final Duration POLL = Duration.ofMillis(500);

    @Spec
    private CommandSpec spec;

    /** Which approved records are meant. */
    static final class Scope {
        @Option(names = "--repair", paramLabel = "ID", description = "The records of one approved repair.")
        private @Nullable Long repairId;

        @Option(names = "--records", paramLabel = "ID", split = ",", description = "These held records.")
        private @Nullable List<Long> recordIds;

        @Option(names = "--source", description = "Every approved record of a source or stream.")
        private @Nullable String source;
    }

    private record Request(
            String kind,
            @Nullable Long repairId,
            @Nullable List<Long> recordIds,
            @Nullable Map<String, String> filter,
            @Nullable Integer rate) {}

    @Command(
            description =
                    "Replay approved records. With --wait, the exit code is 1 unless all that were queued arrived or were superseded.")
    int start(
            @Mixin ApiClient api,
            @ArgGroup(multiplicity = "1") Scope scope,
            @Option(names = "--rate", paramLabel = "N", description = "At most so many records a second.") @Nullable
                    Integer rate,
            @Option(names = "--wait", description = "Wait for the targets' receipts.") boolean wait)
            throws InterruptedException {
        Map<String, String> filter = scope.source == null ? null : Map.of("source", scope.source);
        return follow(
                api,
                api.post("/replays", new Request("quarantine", scope.repairId, scope.recordIds, filter, rate)),
                wait);
    }

    @Command(
            description =
                    "Send archived records through the rules and to the targets again. Newer rows stay as they are.")
    int archive(
            @Mixin ApiClient api,
            @Parameters(paramLabel = "SOURCE", description = "A source or a stream.") String source,
            @Mixin ArchiveScopeOptions scope,
            @Option(names = "--close-gap", description = "Replay what halted readers lack, and let them go on.")
                    boolean closeGap,
            @Option(names = "--rate", paramLabel = "N", description = "At most so many records a second.") @Nullable
                    Integer rate,
            @Option(names = "--wait", description = "Wait for its end. The exit code is 1 unless it is done.")
                    boolean wait)
            throws InterruptedException {
        return follow(
                api,
                api.post(
                        "/replays",
                        scope.body(source)
                                .put("kind", "archive")
                                .put("close_gap", closeGap)
                                .put("rate", rate)),
                wait);
    }

    @Command(description = "Go on with a replay from the archive that was stopped or cancelled.")
    int resume(
            @Mixin ApiClient api,
            @Parameters(paramLabel = "ID") long id,
            @Option(names = "--wait", description = "Wait for its end.") boolean wait)
            throws InterruptedException {
        return follow(api, api.post("/replays/" + id + "/resumption", Map.of()), wait);
    }

    private int follow(ApiClient api, JsonNode started, boolean wait) throws InterruptedException {
        JsonNode job = started;
        print(job);
        if (!wait) {
            return 0;
        }
        while (job.path("finished_at").isNull()) {
            Thread.sleep(POLL.toMillis());
            JsonNode before = job;
            job = api.get("/replays/" + job.path("id").asLong());
            if (!line(job).equals(line(before))) {
                print(job);
            }
        }
        return job.path("status").asString().equals("DONE")
                        && job.at("/counts/FAILED").asLong(0) == 0
                ? 0
                : 1;
    }

    @Command(description = "Show the latest replays.")
    void list(@Mixin ApiClient api) {
        JsonNode jobs = api.get("/replays?limit=20").path("items");
        if (jobs.isEmpty()) {
            spec.commandLine().getOut().println("There has been no replay.");
        }
        jobs.forEach(this::print);
    }

    @Command(description = "Show one replay.")
    void show(@Mixin ApiClient api, @Parameters(paramLabel = "ID") long id) {
        print(api.get("/replays/" + id));
    }

    @Command(description = "Cancel what has not been tried. Those records stay approved.")
    void cancel(@Mixin ApiClient api, @Parameters(paramLabel = "ID") long id) {
        print(api.post("/replays/" + id + "/cancellation", Map.of()));
    }

    private void print(JsonNode job) {
        spec.commandLine().getOut().println(line(job));
    }

    private static String line(JsonNode job) {
        String counts = job.path("counts")
                .propertyStream()
                .filter(count -> count.getValue().asLong() > 0)
                .map(count -> count.getValue().asLong() + " " + count.getKey().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
        if (counts.isEmpty()) {
            counts = job.path("finished_at").isNull() ? "no records yet" : "no records";
        }
        return "Replay %d is %s: %s. %s"
                .formatted(
                        job.path("id").asLong(),
                        job.path("status").asString(),
                        job.hasNonNull("segments")
                                ? "%d of %d segments, %s"
                                        .formatted(
                                                job.path("segments_done").asLong(),
                                                job.path("segments").asLong(),
                                                counts)
                                : counts,
                        job.path("cause").isNull() ? "" : job.path("cause").asString())
                .strip();
    }
}
