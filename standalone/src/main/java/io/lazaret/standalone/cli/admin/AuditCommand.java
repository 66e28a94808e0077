package io.lazaret.standalone.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.control.audit.ExportFormat;
import io.lazaret.standalone.cli.ApiClient;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(
        name = "audit",
        description = "Verify and export the audit trail, with an admin's token.",
        subcommands = {AuditCommand.Verify.class, AuditCommand.Export.class})
public final class AuditCommand {
    @Command(
            name = "verify",
            description = "Look for edited, removed and cut-off entries. Exits with 1 if there is one.")
    static final class Verify implements Callable<Integer> {
        @Spec
        private CommandSpec spec;

        @Mixin
        private ApiClient api;

        @Option(
                names = "--checkpoint",
                paramLabel = "FILE",
                description =
                        "Require the entry noted in FILE, and then note the newest there. That also finds a store that was set back.")
        private @Nullable Path file;

        @Override
        public Integer call() throws IOException {
            PrintWriter out = spec.commandLine().getOut();
            String noted = file != null && Files.exists(file) ? Files.readString(file) : "";
            JsonNode found = api.post("/audit/verifications", Map.of("checkpoint", noted));
            if (!found.path("intact").asBoolean()) {
                out.println("The audit trail is NOT intact.");
                found.path("faults")
                        .forEach(fault -> out.println(fault.path("text").asString()));
                return 1;
            }
            out.printf(
                    "The audit trail is intact through entry %d.%n",
                    found.path("entries").asLong());
            if (file != null && found.hasNonNull("checkpoint")) {
                Files.writeString(file, found.path("checkpoint").asString() + "\n");
            }
            return 0;
        }
    }

    @Command(name = "export", description = "Write entries to standard output, oldest first.")
    static final class Export implements Callable<Integer> {
        private record Filter(
                @Nullable String actor,
                @Nullable String action,
                @Nullable String subject,
                @Nullable LocalDate from,
                @Nullable LocalDate to) {}

        @Spec
        private CommandSpec spec;

        @Mixin
        private ApiClient api;

        @Option(names = "--format", description = "csv, the default, or jsonl.")
        private ExportFormat format = ExportFormat.CSV;

        @Option(names = "--actor", description = "Only this user's acts.")
        private @Nullable String actor;

        @Option(names = "--action", description = "Such as RECORD_REVEALED.")
        private @Nullable String action;

        @Option(names = "--subject", description = "Such as record:7.")
        private @Nullable String subject;

        @Option(names = "--from", paramLabel = "DAY", description = "The first day, in UTC.")
        private @Nullable LocalDate from;

        @Option(names = "--to", paramLabel = "DAY", description = "The last day.")
        private @Nullable LocalDate to;

        @Override
        public Integer call() throws IOException {
            PrintWriter out = spec.commandLine().getOut();
            var request = Map.of("format", format, "filter", new Filter(actor, action, subject, from, to));
            try (var in = new InputStreamReader(api.download("/audit/exports", request), UTF_8)) {
                in.transferTo(out);
            }
            return out.checkError() ? 1 : 0;
        }
    }
}
