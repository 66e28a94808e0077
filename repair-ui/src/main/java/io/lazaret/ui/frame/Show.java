package io.lazaret.ui.frame;

import io.lazaret.core.schema.TableName;
import io.lazaret.core.text.Counts;
import io.lazaret.core.text.Durations;
import io.lazaret.core.text.Shares;
import io.lazaret.core.text.Sizes;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Words for numbers, times and states. Templates call it as {@code #show}. */
public final class Show {
    private final Clock clock;

    Show(Clock clock) {
        this.clock = clock;
    }

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String count(long number, String noun) {
        return Counts.text(number, noun);
    }

    public static String share(@Nullable Double share) {
        return share == null ? "–" : Shares.text(share);
    }

    public static String bytes(long bytes) {
        return Sizes.text(bytes);
    }

    public static String seconds(long seconds) {
        return Durations.text(Duration.ofSeconds(seconds));
    }

    public String ago(Instant at) {
        long seconds = Duration.between(at, clock.instant()).toSeconds();
        if (Math.abs(seconds) < 2) {
            return "just now";
        }
        return seconds > 0 ? seconds(seconds) + " ago" : "in " + seconds(-seconds);
    }

    public static String exact(Instant at) {
        return at.truncatedTo(ChronoUnit.SECONDS).toString().replace('T', ' ').replace("Z", " UTC");
    }

    /** Turns {@code PENDING_APPROVAL} into {@code Pending approval}. */
    public static String word(Object constant) {
        return sentence(constant.toString().toLowerCase(Locale.ROOT).replace('_', ' '));
    }

    public static String sentence(String text) {
        return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }

    /** A stream's name, or a table's without the usual schema. */
    public static String dataset(String source, String table) {
        return table.equals(TableName.ofStream(source).id()) ? source : table.replaceFirst("^public\\.", "");
    }

    /** The stylesheet's colour for a state. The word is always shown with it. */
    public static String tone(Object state) {
        return switch (state.toString()) {
            case "EQUAL",
                    "EXPLAINED",
                    "REPAIRED",
                    "LIVE",
                    "REPLAYED",
                    "DONE",
                    "PASSES",
                    "PRESENT",
                    "GRANTED",
                    "PUBLISHED",
                    "PROMOTED" -> "good";
            case "IN_FLIGHT",
                    "SYNCING",
                    "PREVIEWING",
                    "ERASING",
                    "RUNNING",
                    "REPLAYING",
                    "MIGRATING",
                    "BUILDING",
                    "APPROVED",
                    "QUEUED",
                    "TRYING",
                    "LEASED",
                    "SENT",
                    "ACCEPTED" -> "busy";
            case "HELD",
                    "INCOMPLETE",
                    "QUARANTINED",
                    "PENDING_APPROVAL",
                    "PENDING",
                    "READY",
                    "PAUSED",
                    "STOPPED",
                    "RETRYING",
                    "RETIRING" -> "waiting";
            case "UNEXPLAINED", "HALTED", "REFUSED", "FAILED", "REJECTED", "UNREACHABLE", "STILL_FAILS" -> "bad";
            default -> "quiet";
        };
    }

    /** Heights for a small bar chart, the tallest being {@code tallest}. A count above zero is never flat. */
    public static List<Long> bars(List<? extends Number> counts, int tallest) {
        long most = counts.stream().mapToLong(Number::longValue).max().orElse(0);
        return counts.stream()
                .map(Number::longValue)
                .map(count -> count == 0 ? 1 : Math.max(3, count * tallest / most))
                .toList();
    }
}
