package io.lazaret.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.TestLazaret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The subject has every 100,000th event, so most segments hold it. The single event shows the cost of the search alone. */
@Command(
        name = "erasure",
        description =
                "Send a file of events, and erase one subject and then one event from the archive, the file and the target.")
final class Erase implements Callable<Integer> {
    @Option(names = "--size", description = "Events in the archive.")
    private int size = 10_000_000;

    @Override
    public Integer call() throws IOException {
        var events = new OrderEvents(size, 500);
        Path file = events.writeFile();
        var rig = new Rig();
        try (TestLazaret lazaret = TestLazaret.embedded()
                .target("warehouse", rig.warehouse)
                .contract("orders", OrderEvents.CONTRACT + "subject_field: email\n")
                .settings("lazaret: {repairs.second-approver: false, archive.segment-age: 5s}")
                .build()) {
            Child process = lazaret.launch(Rig.launcher("1g"));
            process.awaitOutput("Lazaret is ready");
            CliResult sent = lazaret.cli("ingest", "orders", file.toString());
            assertThat(sent.exitCode()).as(sent.err()).isZero();
            events.awaitAll(rig, lazaret, process, rig.meter(lazaret, process));
            Rig.patiently(process)
                    .until(() -> lazaret.as("ops")
                                    .get("/archive")
                                    .at("/sources/0/records")
                                    .asLong()
                            == size);
            rig.settle();

            Rig.say(
                    "%nAn archive of %,d events in %d segments, 1 GB heap, on %d cores%n",
                    size, segments(lazaret).size(), Runtime.getRuntime().availableProcessors());
            Rig.say("%-12s %10s %10s %8s %20s", "", "preview s", "erasure s", "events", "segments rewritten");
            erase(lazaret, process, "subject", "user7@example.com", (size + 99_993) / 100_000);
            erase(
                    lazaret,
                    process,
                    "event_id",
                    JsonMapper.shared()
                            .readTree(events.event(8))
                            .path("event_id")
                            .asString(),
                    1);
            assertThat(
                            rig.warehouse.value(
                                    "select count(*) from events_history.orders where email = 'user7@example.com' or order_id = 'O-8'"))
                    .isEqualTo("0");
        }
        return 0;
    }

    private static void erase(TestLazaret lazaret, Child process, String by, String value, int events)
            throws IOException {
        Set<Path> before = segments(lazaret);
        Instant requested = Instant.now();
        String path = "/erasures/"
                + lazaret.as("admin")
                        .post("/erasures", Map.of("source", "orders", by, value, "reason", "a benchmark"))
                        .path("id");
        awaitStatus(lazaret, process, path, "PENDING_APPROVAL");
        Instant approved = Instant.now();
        lazaret.as("admin").post(path + "/approval", Map.of("values", List.of(value)));
        JsonNode receipt = awaitStatus(lazaret, process, path, "DONE");
        Instant done = Instant.now();

        Set<Path> after = segments(lazaret);
        long rewritten =
                before.stream().filter(segment -> !after.contains(segment)).count();
        assertThat(List.of("/removed/archived_records", "/removed/file_records", "/targets/0/removed"))
                .map(count -> receipt.at(count).asInt())
                .containsOnly(events);
        assertThat(rewritten).isEqualTo(receipt.at("/found/segments").asLong()).isLessThanOrEqualTo(events);
        Rig.say(
                "%-12s %10.1f %10.1f %8d %20d",
                by, seconds(requested, approved), seconds(approved, done), events, rewritten);
    }

    private static JsonNode awaitStatus(TestLazaret lazaret, Child process, String path, String status) {
        JsonNode erasure = Rig.patiently(process)
                .until(
                        () -> lazaret.as("admin").get(path),
                        now -> Set.of(status, "STOPPED")
                                .contains(now.path("status").asString()));
        assertThat(erasure.path("status").asString()).as("%s", erasure).isEqualTo(status);
        return erasure;
    }

    private static Set<Path> segments(TestLazaret lazaret) throws IOException {
        try (Stream<Path> files = Files.walk(lazaret.dataDir().resolve("archive"))) {
            return files.filter(Files::isRegularFile).collect(Collectors.toSet());
        }
    }

    private static double seconds(Instant from, Instant to) {
        return Duration.between(from, to).toMillis() / 1000.0;
    }
}
