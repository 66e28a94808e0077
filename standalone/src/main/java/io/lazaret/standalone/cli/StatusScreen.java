package io.lazaret.standalone.cli;

import static io.lazaret.standalone.cli.Answers.text;
import static java.util.stream.Collectors.joining;

import io.lazaret.core.text.Durations;
import io.lazaret.core.text.Sizes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** The overview as lines of text. Ages count from the server's time, so this machine's clock does not matter. */
final class StatusScreen {
    private final JsonNode overview;
    private final List<String> lines = new ArrayList<>();

    StatusScreen(JsonNode overview) {
        this.overview = overview;
        answer("Fresh", overview.path("fresh"));
        answer("Right", overview.path("right"));
        overview.path("blockers").forEach(this::blocker);
        overview.path("flows").forEach(this::flow);
        add("");
        overview.path("alerts").forEach(this::alert);
        if (overview.path("alerts").isEmpty()) {
            add("No alert is open.");
        }
        JsonNode webhook = overview.path("webhook");
        if (webhook.path("failure").isString()) {
            add("%s Notices waiting: %,d"
                    .formatted(text(webhook, "failure"), webhook.path("waiting").asLong()));
        }
        add("Processes: "
                + overview.path("processes")
                        .valueStream()
                        .map(process -> process.path("services")
                                .valueStream()
                                .map(JsonNode::asString)
                                .collect(joining(",")))
                        .sorted()
                        .collect(joining("; ")));
    }

    List<String> lines() {
        return lines;
    }

    private void answer(String question, JsonNode answer) {
        add("%s: %s. %s".formatted(question, text(answer, "word").toLowerCase(Locale.ROOT), text(answer, "because")));
    }

    private void blocker(JsonNode blocker) {
        add("BLOCKED %s at %s, for %s: %s"
                .formatted(
                        blocker.path("source").asString("every source"),
                        text(blocker, "component"),
                        age(blocker.path("since")),
                        text(blocker, "cause")));
    }

    private void flow(JsonNode flow) {
        JsonNode hour = flow.path("last_hour");
        add("");
        add("%s is %s".formatted(text(flow, "name"), text(flow, "status")));
        add("  Last hour: " + QualityCommand.volume(hour));
        flow.path("targets").forEach(target -> add("  %s: %s".formatted(text(target, "name"), arrival(target))));
        if (flow.path("oldest_open_at").isString()) {
            add("  Quarantine: %,d open, the oldest for %s"
                    .formatted(flow.path("open_records").asLong(), age(flow.path("oldest_open_at"))));
        }
        if (flow.path("capture").isObject()) {
            capture(flow.path("capture"));
        }
    }

    private static String arrival(JsonNode target) {
        if (target.path("in_flight").isNumber()) {
            return "%,d in flight".formatted(target.path("in_flight").asLong());
        }
        if (!target.path("lag_seconds").isNumber()) {
            return "no lag measured";
        }
        JsonNode left = target.path("catch_up_seconds");
        String behind = seconds(target.path("lag_seconds")) + " behind";
        if (!left.isNumber()) {
            return behind + ", not gaining";
        }
        return left.asLong() == 0 ? behind : behind + ", caught up in about " + seconds(left);
    }

    private void capture(JsonNode capture) {
        JsonNode wal = capture.path("wal");
        if (wal.isObject()) {
            add("  WAL: %s kept of a budget of %s, %s not yet in Kafka"
                    .formatted(size(wal, "retained_bytes"), size(wal, "budget_bytes"), size(wal, "lag_bytes")));
        }
        JsonNode proof = capture.path("reconciliation");
        add(
                proof.isObject()
                        ? "  Reconciliation %d: %s, %s ago"
                                .formatted(
                                        proof.path("id").asLong(), text(proof, "verdict"), age(proof.path("ended_at")))
                        : "  Not reconciled yet");
        add("  Tables: "
                + capture.path("tables")
                        .propertyStream()
                        .map(count -> count.getValue() + " " + count.getKey())
                        .reduce((some, next) -> some + ", " + next)
                        .orElse("none"));
        capture.path("troubled_tables")
                .forEach(table -> add(
                        "  %s is %s: %s".formatted(text(table, "name"), text(table, "status"), text(table, "cause"))));
        capture.path("syncs").forEach(sync -> add("  " + SyncCommand.line(sync)));
    }

    private void alert(JsonNode alert) {
        JsonNode by = alert.path("acknowledged_by");
        add("ALERT %d, %s%s: %s %s: %s"
                .formatted(
                        alert.path("id").asLong(),
                        text(alert, "severity"),
                        by.isString() ? ", acknowledged by " + by.asString() : "",
                        text(alert, "source"),
                        text(alert, "code"),
                        text(alert, "message")));
    }

    /** A name from a source or a file must neither start a line nor steer the terminal. */
    private void add(String line) {
        lines.add(line.replaceAll("\\p{Cc}+", " "));
    }

    private String age(JsonNode time) {
        return Durations.text(Duration.between(Instant.parse(time.asString()), Instant.parse(text(overview, "at"))));
    }

    private static String seconds(JsonNode seconds) {
        return Durations.text(Duration.ofSeconds(Math.round(seconds.asDouble())));
    }

    private static String size(JsonNode parent, String field) {
        return Sizes.text(parent.path(field).asLong());
    }
}
