package io.lazaret.sink.apply;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Operation;
import io.lazaret.platform.kafka.ReplayMark;
import io.lazaret.store.delivery.Receipt;
import io.lazaret.store.delivery.TargetCounts;
import io.lazaret.store.delivery.TargetCounts.Scope;
import io.lazaret.store.delivery.TargetTally;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a batch, or a part of one that may yet be undone, has to say besides its rows. */
final class Effects {
    private static final long SECONDS_A_DAY = Duration.ofDays(1).toSeconds();

    private final Map<Scope, long[]> counts = new HashMap<>();
    private final List<Receipt> receipts = new ArrayList<>();
    private final List<Refusal> refusals = new ArrayList<>();
    private boolean swept;
    private long corrections;

    // Neighbouring records nearly always count in the same place.
    private @Nullable Scope lastScope;
    private long lastDay;
    private long[] lastCounts = {};

    void count(Change change, @Nullable ReplayMark replay, Outcome outcome) {
        String batch = change.version().revision() == 0 ? "" : TargetCounts.REPAIRED_ROWS;
        count(change.origin().capturedAt(), batch, change.operation() == Operation.READ, replay, outcome);
    }

    /** A batch has counted a repaired event already, as held. */
    void count(Event event, @Nullable ReplayMark replay, Outcome outcome) {
        count(
                event.provenance().receivedAt(),
                event.revision() == 0 ? event.provenance().batch() : "",
                false,
                replay,
                outcome);
    }

    /** A replay has counts of its own. What it applies in a gap has come for the first time, and so counts as usual too. */
    private void count(Instant at, String batch, boolean synced, @Nullable ReplayMark replay, Outcome outcome) {
        if (replay != null) {
            count(at, replay.batch(), false, outcome);
        }
        if (replay == null || (replay.closesGap() && outcome == Outcome.APPLIED)) {
            count(at, batch, synced, outcome);
        }
    }

    private void count(Instant at, String batch, boolean synced, Outcome outcome) {
        long day = Math.floorDiv(at.getEpochSecond(), SECONDS_A_DAY);
        if (lastScope == null || day != lastDay || synced != lastScope.synced() || !batch.equals(lastScope.batch())) {
            lastDay = day;
            lastScope = new Scope(LocalDate.ofEpochDay(day), batch, synced);
            lastCounts = countsOf(lastScope);
        }
        lastCounts[slot(outcome)]++;
    }

    private long[] countsOf(Scope scope) {
        return counts.computeIfAbsent(scope, unused -> new long[4]);
    }

    private static int slot(Outcome outcome) {
        return switch (outcome) {
            case APPLIED -> 0;
            case SUPERSEDED -> 1;
            case DUPLICATE -> 2;
            case REFUSED -> 3;
        };
    }

    void receipt(Receipt receipt) {
        receipts.add(receipt);
    }

    void refusal(Refusal refusal) {
        refusals.add(refusal);
    }

    void correction() {
        corrections++;
    }

    List<Refusal> refusals() {
        return refusals;
    }

    void swept() {
        swept = true;
    }

    void add(Effects part) {
        part.counts.forEach((scope, more) -> {
            long[] sums = countsOf(scope);
            Arrays.setAll(sums, i -> sums[i] + more[i]);
        });
        receipts.addAll(part.receipts);
        refusals.addAll(part.refusals);
        corrections += part.corrections;
    }

    /** Whether somebody waits for the next report. */
    boolean isAwaited() {
        return swept || !receipts.isEmpty();
    }

    /** The refusals go first: an offset must not pass a record that is neither in the target nor in the store. */
    void write(TargetTransaction transaction, Route route) {
        if (!refusals.isEmpty()) {
            route.quarantine(refusals);
        }
        if (!receipts.isEmpty()) {
            transaction.receipt(receipts);
        }
        // In one order, so that replicas cannot deadlock.
        counts.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Comparator.comparing(Scope::day)
                        .thenComparing(Scope::batch)
                        .thenComparing(Scope::synced)))
                .forEach(entry -> transaction.count(entry.getKey(), tallyOf(entry.getValue())));
    }

    void committed(Route route) {
        counts.entrySet().stream()
                .filter(entry -> !ReplayMark.isBatch(entry.getKey().batch()))
                .map(entry -> tallyOf(entry.getValue()))
                .reduce(TargetTally::plus)
                .ifPresent(tally -> route.committed(tally, corrections));
    }

    private static TargetTally tallyOf(long[] sums) {
        return new TargetTally(sums[0], sums[1], sums[2], sums[3]);
    }
}
