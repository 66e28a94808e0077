package io.lazaret.standalone.cli;

import static io.lazaret.standalone.cli.Answers.text;
import static io.lazaret.standalone.cli.Answers.time;

import io.lazaret.control.erasure.ErasureRequest;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(
        name = "erasure",
        description = "Erase a person, a row or an event everywhere, with a second admin's approval.",
        subcommands = {
            ErasureCommand.RequestCommand.class,
            ErasureCommand.ApproveCommand.class,
            ErasureCommand.RejectCommand.class,
            ErasureCommand.ResumeCommand.class,
            ErasureCommand.ShowCommand.class,
            ErasureCommand.ListCommand.class
        })
public final class ErasureCommand {

    /** Makes one call, and prints the erasure that it returns. It exits with 1 if that has stopped. */
    @Command
    abstract static class Step implements Callable<Integer> {
        private static final long POLL_MILLIS = 300;

        @Spec
        private CommandSpec spec;

        @Mixin
        ApiClient api;

        @Option(names = "--wait", description = "Wait for the preview, or for the receipt.")
        private boolean waits;

        abstract JsonNode send();

        @Override
        public Integer call() throws InterruptedException {
            JsonNode erasure = send();
            String told = "";
            while (waits && Set.of("PREVIEWING", "ERASING").contains(text(erasure, "status"))) {
                if (erasure.hasNonNull("cause") && !text(erasure, "cause").equals(told)) {
                    told = text(erasure, "cause");
                    spec.commandLine().getErr().println(told);
                }
                Thread.sleep(POLL_MILLIS);
                erasure = api.get("/erasures/" + erasure.path("id"));
            }
            print(erasure, spec.commandLine().getOut());
            return text(erasure, "status").equals("STOPPED") ? 1 : 0;
        }
    }

    @Command
    abstract static class StepOfOne extends Step {
        @Parameters(paramLabel = "ID", description = "Its number, from 'lazaret erasure list'.")
        private long id;

        String path() {
            return "/erasures/" + id;
        }
    }

    @Command(name = "request", description = "Request an erasure, and start its preview.")
    static final class RequestCommand extends Step {
        @Parameters(paramLabel = "SOURCE", description = "A source or a stream.")
        private String source;

        @Option(names = "--subject", description = "A value of the contracts' subject_field.")
        private @Nullable String subject;

        @Option(names = "--table", description = "The table of --key, as schema.table.")
        private @Nullable String table;

        @Option(names = "--key", description = "A row's key. Repeat it for each part.")
        private @Nullable List<String> key;

        @Option(names = "--event-id", description = "An event's id. That of a change stands for its whole row.")
        private @Nullable String eventId;

        @Option(names = "--reason", required = true, description = "The case. It is kept for good, so name no person.")
        private String reason;

        @Override
        JsonNode send() {
            return api.post("/erasures", new ErasureRequest(source, subject, table, key, eventId, reason));
        }
    }

    @Command(name = "approve", description = "Approve another admin's request. It cannot be undone.")
    static final class ApproveCommand extends StepOfOne {
        @Option(
                names = "--value",
                required = true,
                description = "What was requested, given again. Repeat it for each part of a key.")
        private List<String> values;

        @Override
        JsonNode send() {
            return api.post(path() + "/approval", Map.of("values", values));
        }
    }

    @Command(name = "reject", description = "Reject or withdraw a request.")
    static final class RejectCommand extends StepOfOne {
        @Override
        JsonNode send() {
            return api.post(path() + "/rejection", Map.of());
        }
    }

    @Command(name = "resume", description = "Go on with a stopped erasure.")
    static final class ResumeCommand extends StepOfOne {
        @Override
        JsonNode send() {
            return api.post(path() + "/resumption", Map.of());
        }
    }

    @Command(name = "show", description = "Print an erasure's preview or receipt.")
    static final class ShowCommand extends StepOfOne {
        @Override
        JsonNode send() {
            return api.get(path());
        }
    }

    @Command(name = "list", description = "List the latest erasures.")
    static final class ListCommand implements Runnable {
        @Spec
        private CommandSpec spec;

        @Mixin
        private ApiClient api;

        @Override
        public void run() {
            PrintWriter out = spec.commandLine().getOut();
            JsonNode items = api.get("/erasures").path("items");
            if (items.isEmpty()) {
                out.println("No erasure has been requested.");
            }
            items.forEach(erasure -> out.println(headline(erasure)));
        }
    }

    private static String headline(JsonNode erasure) {
        return "Erasure %s from %s by %s is %s. %s requested it at %s."
                .formatted(
                        erasure.path("id"),
                        text(erasure, "source"),
                        text(erasure, "kind"),
                        text(erasure, "status"),
                        text(erasure, "requested_by"),
                        time(erasure, "requested_at"));
    }

    private static void print(JsonNode erasure, PrintWriter out) {
        out.println(headline(erasure));
        if (erasure.hasNonNull("cause")) {
            out.println(text(erasure, "cause"));
        }
        out.println("Digest: " + text(erasure, "digest"));
        String part = erasure.hasNonNull("removed") ? "removed" : "found";
        if (erasure.hasNonNull(part)) {
            out.println(
                    part.equals("found")
                            ? "\nIt would remove:"
                            : "\nRemoved, as %s approved:".formatted(text(erasure, "decided_by")));
            erasure.path(part)
                    .forEachEntry((name, count) -> out.printf("%,12d  %s%n", count.asLong(), name.replace('_', ' ')));
            erasure.path("targets")
                    .valueStream()
                    .filter(target -> target.hasNonNull(part))
                    .forEach(target ->
                            out.printf("%,12d  rows in %s%n", target.path(part).asLong(), text(target, "target")));
        }
        if (!erasure.path("left").isEmpty()) {
            out.println("\nWhat may be left:");
        }
        for (JsonNode copy : erasure.path("left")) {
            out.printf(
                    "  %s%s: %s%n",
                    text(copy, "place"),
                    copy.hasNonNull("until") ? ", until " + time(copy, "until") : "",
                    text(copy, "what"));
        }
    }
}
