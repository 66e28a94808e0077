package io.lazaret.standalone.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.intake.Format;
import io.lazaret.core.intake.Signing;
import io.lazaret.core.text.Counts;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

/** {@code lazaret ingest}. */
@Command(name = "ingest", description = "Send files of events to a stream, and follow them to the targets.")
public final class IngestCommand implements Callable<Integer> {
    private static final Duration POLL = Duration.ofMillis(250);

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Mixin
    private final ApiClient api = new ApiClient();

    @Parameters(index = "0", paramLabel = "STREAM", description = "A stream that has a contract.")
    private String stream = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description = "CSV or JSON Lines, plain or gzipped. Sending one again is safe.")
    private List<Path> files = List.of();

    @Option(names = "--format", description = "csv or json_lines. Default: as the file's name says.")
    private @Nullable Format format;

    @Option(
            names = "--signing-key",
            defaultValue = "${env:LAZARET_SIGNING_KEY}",
            description = "For a signed stream. Prefer the variable LAZARET_SIGNING_KEY.")
    private @Nullable String signingKey;

    @Option(names = "--no-wait", description = "End as soon as the files are safely accepted.")
    private boolean noWait;

    @Override
    public Integer call() throws IOException, InterruptedException {
        for (Path file : files) {
            if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
                throw LazaretException.invalid(
                        "NO_SUCH_FILE", "%s is not a file that can be read. Nothing was sent.".formatted(file));
            }
            formatOf(file);
        }
        // A server that refuses a large upload closes the connection, and its reason is lost with it.
        api.get(streamPath());
        for (Path file : files) {
            JsonNode batch = send(file);
            PrintWriter out = spec.commandLine().getOut();
            out.printf(
                    Locale.ROOT,
                    "%s: %s batch %s, %s%n",
                    file,
                    batch.path("repeated").asBoolean() ? "sent before, as" : "accepted as",
                    batch.path("id").asString(),
                    Counts.text(batch.path("record_count").asLong(), "record"));
            batch.path("notices").forEach(notice -> out.println("  " + notice.asString()));
            out.flush();
            if (!noWait) {
                report(follow(batch), out);
            }
        }
        return 0;
    }

    private JsonNode send(Path file) throws IOException {
        var headers = new ArrayList<>(List.of("Lazaret-Checksum", digest(file, Hashing.sha256())));
        if (signingKey != null && !signingKey.isEmpty()) {
            headers.addAll(List.of(Signing.HEADER, digest(file, Hashing.hmacSha256(signingKey.getBytes(UTF_8)))));
        }
        long size = Files.size(file);
        try (var bar = new ProgressBar(spec.commandLine().getErr(), "sending");
                InputStream in = new Watched(Files.newInputStream(file), sent -> bar.show(sent, size))) {
            return api.send(
                    "POST",
                    streamPath() + "/batches?name=" + ApiClient.encode(nameOf(file)),
                    formatOf(file).mediaType(),
                    BodyPublishers.ofInputStream(() -> in),
                    headers.toArray(String[]::new));
        }
    }

    /** Waits for every record, unless something keeps the stream from flowing. */
    private JsonNode follow(JsonNode accepted) throws InterruptedException {
        JsonNode batch = accepted;
        try (var bar = new ProgressBar(spec.commandLine().getErr(), "applying")) {
            while (batch.path("pending").asLong() > 0 && !batch.hasNonNull("waits_because")) {
                long total = batch.path("record_count").asLong();
                bar.show(total - batch.path("pending").asLong(), total);
                Thread.sleep(POLL.toMillis());
                batch = api.get(streamPath() + "/batches/" + accepted.path("id").asString());
            }
        }
        return batch;
    }

    private static void report(JsonNode batch, PrintWriter out) {
        out.println(Stream.of("applied", "held", "duplicate", "dropped", "erased", "pending")
                .filter(count -> count.equals("applied") || batch.path(count).asLong() > 0)
                .map(count ->
                        String.format(Locale.ROOT, "%,d %s", batch.path(count).asLong(), count))
                .collect(Collectors.joining(", ", "  ", "")));
        batch.path("reasons")
                .forEach(reason -> out.printf(
                        Locale.ROOT,
                        "  %,10d %-7s %s%n",
                        reason.path("records").asLong(),
                        reason.path("effect").asString().toLowerCase(Locale.ROOT),
                        reason.path("code").asString()));
        if (batch.hasNonNull("waits_because")) {
            out.println("  The rest is safe and waits: "
                    + batch.path("waits_because").asString());
        }
        out.flush();
    }

    private String streamPath() {
        return "/streams/" + ApiClient.encode(stream);
    }

    private Format formatOf(Path file) {
        return format != null ? format : Format.ofFileName(nameOf(file));
    }

    private static String nameOf(Path file) {
        return String.valueOf(file.getFileName());
    }

    private static String digest(Path file, HashFunction function) throws IOException {
        return "sha256=" + MoreFiles.asByteSource(file).hash(function);
    }

    private static final class Watched extends FilterInputStream {
        private final LongConsumer onProgress;
        private long total;

        Watched(InputStream in, LongConsumer onProgress) {
            super(in);
            this.onProgress = onProgress;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int read = super.read(bytes, offset, length);
            total += Math.max(0, read);
            onProgress.accept(total);
            return read;
        }
    }
}
