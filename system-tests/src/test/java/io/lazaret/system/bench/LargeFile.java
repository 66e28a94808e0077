package io.lazaret.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.TestLazaret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "file", description = "Send one large file of JSON Lines through `lazaret ingest`, in a 512 MB heap.")
final class LargeFile implements Callable<Integer> {
    @Option(names = "--size", description = "Events in the file. Ten million take 2 GB.")
    private int size = 10_000_000;

    @Override
    public Integer call() throws IOException {
        var events = new OrderEvents(size, 500);
        Path file = events.writeFile();
        var rig = new Rig();
        try (TestLazaret lazaret = rig.intake()) {
            Child process = lazaret.launch(Rig.launcher("512m"));
            process.awaitOutput("Lazaret is ready");
            Meter meter = rig.meter(lazaret, process);
            CliResult sent = lazaret.cli("ingest", "orders", file.toString());
            assertThat(sent.exitCode()).as(sent.err()).isZero();
            Meter.Reading reading = events.awaitAll(rig, lazaret, process, meter);
            new Results(
                            "A file of %,d MB, 0.2%% bad, 512 MB heap".formatted(Files.size(file) / 1_000_000),
                            size,
                            "events/s")
                    .add("Lazaret", reading);
        }
        return 0;
    }
}
