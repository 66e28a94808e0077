package io.lazaret.system.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.TestLazaret;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The time runs from the first request until each event is in the fact table or held. */
@Command(name = "http", description = "Post events as JSON Lines, one request after another.")
final class Posts implements Runnable {
    @Option(names = "--size", description = "Events in all.")
    private int size = 2_000_000;

    @Option(names = "--each", description = "Events in a request.")
    private int each = 10_000;

    @Override
    public void run() {
        var events = new OrderEvents(size, 500);
        List<byte[]> bodies = IntStream.iterate(1, first -> first <= size, first -> first + each)
                .mapToObj(first -> IntStream.rangeClosed(first, Math.min(size, first + each - 1))
                        .mapToObj(events::event)
                        .collect(joining("\n"))
                        .getBytes(UTF_8))
                .toList();
        var rig = new Rig();
        try (TestLazaret lazaret = rig.intake()) {
            Child process = lazaret.launch(Rig.launcher(Rig.USUAL_HEAP));
            process.awaitOutput("Lazaret is ready");
            RestClient sender = lazaret.as("ops");
            Meter meter = rig.meter(lazaret, process);
            bodies.forEach(body -> sender.upload("/streams/orders/batches", "application/x-ndjson", body)
                    .ok());
            Meter.Reading reading = events.awaitAll(rig, lazaret, process, meter);
            new Results("%,d requests of %,d events, 0.2%% bad".formatted(bodies.size(), each), size, "events/s")
                    .add("Lazaret", reading);
        }
    }
}
