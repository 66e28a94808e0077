package io.lazaret.standalone.cli;

import static io.lazaret.standalone.cli.Answers.time;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.text.Counts;
import io.lazaret.core.text.Sizes;
import io.lazaret.platform.disk.Disk;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code lazaret archive}. */
@Command(name = "archive", description = "List, verify and export the raw archive.")
public final class ArchiveCommand {
    private static final String REASON = "Why, for the audit trail.";
    private static final String END = "{\"kind\":\"end\"";

    @Spec
    private CommandSpec spec;

    private record Verification(String source, @Nullable String cursor) {}

    @Command(description = "Show what the archive holds of each source and stream.")
    void list(@Mixin ApiClient api) {
        for (JsonNode source : api.get("/archive").path("sources")) {
            out().printf(
                            Locale.ROOT,
                            "%s: %s in %s, %s%s%n",
                            source.path("source").asString(),
                            Counts.text(source.path("records").asLong(), "record"),
                            Counts.text(source.path("segments").asLong(), "segment"),
                            Sizes.text(source.path("size_bytes").asLong()),
                            source.hasNonNull("first_time")
                                    ? ", from %s to %s".formatted(time(source, "first_time"), time(source, "last_time"))
                                    : "");
        }
    }

    @Command(
            description =
                    "Read every segment and compare it with the manifest. The exit code is 1 if one is changed or missing.")
    int verify(
            @Mixin ApiClient api,
            @Parameters(paramLabel = "SOURCE", arity = "0..1", description = "By default, all.") @Nullable
                    String only) {
        List<String> sources = only != null
                ? List.of(only)
                : api.get("/archive")
                        .path("sources")
                        .valueStream()
                        .map(source -> source.path("source").asString())
                        .toList();
        return sources.stream().mapToLong(source -> faultsIn(api, source)).sum() == 0 ? 0 : 1;
    }

    private long faultsIn(ApiClient api, String source) {
        long segments = 0;
        long records = 0;
        long faults = 0;
        String cursor = null;
        do {
            JsonNode found = api.post("/archive/verifications", new Verification(source, cursor));
            found.path("faults")
                    .forEach(fault -> out().printf(
                                    "%s %s.%n",
                                    fault.path("segment").asString(),
                                    fault.path("fault").asString()));
            segments += found.path("segments").asLong();
            records += found.path("records").asLong();
            faults += found.path("faults").size();
            cursor = found.hasNonNull("next") ? found.path("next").asString() : null;
        } while (cursor != null);
        out().printf(
                        Locale.ROOT,
                        "%s: %,d of %,d segments are sound, with %s.%s%n",
                        source,
                        segments - faults,
                        segments,
                        Counts.text(records, "record"),
                        faults == 0 ? "" : " Restore the others from a backup.");
        return faults;
    }

    @Command(
            description =
                    "Write raw records to a new file as JSON Lines, unmasked. It needs the permission raw_archive, and is audited.")
    void export(
            @Mixin ApiClient api,
            @Parameters(paramLabel = "SOURCE", arity = "0..1", description = "A source or a stream.") @Nullable
                    String source,
            @Mixin ArchiveScopeOptions scope,
            @Option(
                            names = "--raw-uri",
                            paramLabel = "URI",
                            description = "In place of a source: one record, or one batch.")
                    @Nullable
                    String rawUri,
            @Option(names = "--reason", required = true, description = REASON) String reason,
            @Option(names = "--output", paramLabel = "FILE", description = "By default, standard output.") @Nullable
                    Path output)
            throws IOException {
        requireNew(output);
        try (var lines = new BufferedReader(new InputStreamReader(
                        api.download(
                                "/archive/exports",
                                scope.body(source).put("raw_uri", rawUri).put("reason", reason)),
                        UTF_8));
                Writer file =
                        output == null ? null : new BufferedWriter(new OutputStreamWriter(create(output), UTF_8))) {
            Writer to = file == null ? new BufferedWriter(out()) : file;
            JsonNode end = copyRecords(lines, to);
            if (end.hasNonNull("failure")) {
                throw incomplete(end.path("failure").asString());
            }
            spec.commandLine()
                    .getErr()
                    .printf(
                            Locale.ROOT,
                            "Exported %s.%n",
                            Counts.text(end.path("records").asLong(), "record"));
        }
    }

    private static JsonNode copyRecords(BufferedReader lines, Writer to) throws IOException {
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (line.startsWith(END)) {
                to.flush();
                return JsonMapper.shared().readTree(line);
            }
            to.write(line);
            to.write('\n');
        }
        throw incomplete("Lazaret broke it off. See its log, and try again.");
    }

    @Command(
            description =
                    "Write a file as it was sent to a stream, unmasked. It needs the permission raw_archive, and is audited.")
    void file(
            @Mixin ApiClient api,
            @Parameters(paramLabel = "RAW_URI", description = "The batch's raw_uri.") String rawUri,
            @Option(names = "--reason", required = true, description = REASON) String reason,
            @Option(names = "--output", paramLabel = "FILE", required = true, description = "A new file.") Path output)
            throws IOException {
        requireNew(output);
        try (InputStream in = api.download("/archive/files", Map.of("raw_uri", rawUri, "reason", reason));
                OutputStream file = create(output)) {
            in.transferTo(file);
        }
    }

    private static void requireNew(@Nullable Path output) {
        if (output != null && Files.exists(output, LinkOption.NOFOLLOW_LINKS)) {
            throw LazaretException.invalid(
                    "FILE_EXISTS", "%s exists, so nothing was exported. Name a new file.".formatted(output));
        }
    }

    /** It will hold raw values, so only its owner may read it. */
    private static OutputStream create(Path output) throws IOException {
        return Files.newOutputStream(Disk.createPrivateFile(output));
    }

    private static LazaretException incomplete(String why) {
        return LazaretException.conflict("EXPORT_INCOMPLETE", "The export is not whole. " + why);
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
