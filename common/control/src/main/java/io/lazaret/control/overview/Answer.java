package io.lazaret.control.overview;

import static java.util.stream.Collectors.joining;

import io.lazaret.control.operate.SourceStatus.Status;
import io.lazaret.core.text.Durations;
import io.lazaret.store.reconcile.Reconciliation;
import io.lazaret.store.reconcile.Reconciliation.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Whether the warehouse is fresh, or whether it is right. Yes needs evidence; without it the answer is unknown. */
public record Answer(Word word, String because) {
    public enum Word {
        YES,
        NO,
        UNKNOWN
    }

    static Answer fresh(List<Flow> flows, List<Blocker> blockers) {
        List<Flow> active = active(flows);
        if (active.stream().allMatch(flow -> flow.targets().isEmpty())) {
            return new Answer(
                    Word.UNKNOWN, active.isEmpty() ? "There is no source or stream yet." : "There is no target yet.");
        }
        String blocked = blockers.stream()
                .filter(Blocker::holdsUpTargets)
                .map(blocker -> blocker.source() == null
                        ? blocker.component()
                        : "%s (%s)".formatted(blocker.source(), blocker.component()))
                .collect(joining(", "));
        if (!blocked.isEmpty()) {
            return new Answer(Word.NO, "Records are held up: %s.".formatted(blocked));
        }
        String undecided = names(
                active,
                flow -> flow.capture() != null && flow.capture().tables().containsKey(Status.HELD));
        if (!undecided.isEmpty()) {
            return new Answer(
                    Word.NO,
                    "All changes of a table are held, because its shape has changed: %s.".formatted(undecided));
        }
        String unsettled = names(
                active,
                flow -> !flow.has(Status.LIVE)
                        || (flow.capture() != null
                                && flow.targets().stream().anyMatch(target -> target.lagSeconds() == null)));
        if (!unsettled.isEmpty()) {
            return new Answer(Word.UNKNOWN, "Not all in the targets yet: %s.".formatted(unsettled));
        }
        List<Flow.Arrival> arrivals =
                active.stream().flatMap(flow -> flow.targets().stream()).toList();
        String reach = arrivals.stream()
                .flatMap(arrival -> Stream.ofNullable(arrival.lagSeconds()))
                .max(Comparator.naturalOrder())
                .map(lag -> "Every target has every change up to %s ago."
                        .formatted(Durations.text(Duration.ofSeconds(lag))))
                .orElseGet(() -> String.format(
                        Locale.ROOT,
                        "Nothing blocks the streams. Events in flight: %,d.",
                        arrivals.stream()
                                .flatMap(arrival -> Stream.ofNullable(arrival.inFlight()))
                                .mapToLong(Long::longValue)
                                .sum()));
        long held = active.stream().mapToLong(Flow::openRecords).sum();
        return new Answer(
                Word.YES,
                held == 0 ? reach : String.format(Locale.ROOT, "%s Left out while in quarantine: %,d.", reach, held));
    }

    static Answer right(List<Flow> flows, Instant now) {
        List<Flow> sources =
                active(flows).stream().filter(flow -> flow.capture() != null).toList();
        if (sources.isEmpty()) {
            return new Answer(Word.UNKNOWN, "There is no source to compare with. The ledger accounts for the streams.");
        }
        String wrong = names(sources, flow -> verdictOf(flow).equals(Optional.of(Verdict.UNEXPLAINED)));
        if (!wrong.isEmpty()) {
            return new Answer(Word.NO, "Rows differ with no explanation in %s.".formatted(wrong));
        }
        String unproved = names(
                sources,
                flow -> verdictOf(flow)
                        .filter(verdict -> verdict != Verdict.INCOMPLETE)
                        .isEmpty());
        if (!unproved.isEmpty()) {
            return new Answer(Word.UNKNOWN, "Not reconciled in full yet: %s.".formatted(unproved));
        }
        Instant oldest = sources.stream()
                .flatMap(flow -> proofOf(flow).map(Reconciliation::endedAt).stream())
                .min(Comparator.naturalOrder())
                .orElseThrow();
        return new Answer(
                Word.YES,
                "Every row was equal, or its difference had a name, %s ago."
                        .formatted(Durations.text(Duration.between(oldest, now))));
    }

    private static List<Flow> active(List<Flow> flows) {
        return flows.stream().filter(flow -> !flow.has(Status.RETIRED)).toList();
    }

    private static Optional<Reconciliation> proofOf(Flow flow) {
        return Optional.ofNullable(flow.capture()).map(Flow.Capture::reconciliation);
    }

    private static Optional<Verdict> verdictOf(Flow flow) {
        return proofOf(flow).map(Reconciliation::verdict);
    }

    private static String names(List<Flow> flows, Predicate<Flow> test) {
        return flows.stream().filter(test).map(Flow::name).collect(joining(", "));
    }
}
