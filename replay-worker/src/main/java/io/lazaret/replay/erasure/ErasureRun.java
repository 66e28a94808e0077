package io.lazaret.replay.erasure;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.erasure.Erasable;
import io.lazaret.core.erasure.Mark;
import io.lazaret.core.erasure.Needle;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.text.Counts;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.erasure.Criterion;
import io.lazaret.store.erasure.Erasure;
import io.lazaret.store.erasure.ErasureOrders;
import io.lazaret.store.erasure.Traces;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * One turn at a preview or an erasure. Both search the same way, and then wait for the targets. Removing twice does no
 * harm, so a worker may die at any point and the next one searches again.
 */
final class ErasureRun {
    /** A preview gives the archive so long to take the newest records, and count them too. */
    private static final Duration ARCHIVE_PATIENCE = Duration.ofSeconds(3);

    private final Erasure erasure;
    private final Shift shift;
    private final ErasureStores stores;
    private final String source;
    private final boolean removes;
    private Traces found = Traces.NONE;

    ErasureRun(Erasure erasure, Shift shift, ErasureStores stores) {
        this.erasure = erasure;
        this.shift = shift;
        this.stores = stores;
        this.source = erasure.source();
        this.removes = erasure.status() == Erasure.State.ERASING;
    }

    /** Says whether it went as far as it could, and met no outage. */
    boolean advance() throws IOException, InterruptedException {
        try {
            if (stores.book().isSearched(erasure.id()) || search()) {
                awaitTargets();
            }
            return true;
        } catch (LazaretException e) {
            if (e.kind() == LazaretException.Kind.UNAVAILABLE) {
                waitBecause(e.getMessage());
                return false;
            }
            stop(e.getMessage());
            return true;
        }
    }

    private boolean search() throws IOException, InterruptedException {
        Criterion criterion = stores.book().criterion(erasure.id()).orElse(null);
        if (criterion == null) {
            return false;
        }
        if (stores.keptFiles()
                .isPublishing(source, Objects.requireNonNullElse(erasure.decidedAt(), erasure.requestedAt()))) {
            waitBecause("It waits for a file of %s to be published.".formatted(source));
            return false;
        }
        requireNoLegalHold();
        change(now -> stores.book().move(now.id(), now.status(), null));
        if (!removes && stores.properties().archive().enabled()) {
            stores.extents().awaitNewest(source, ARCHIVE_PATIENCE);
        }
        if (criterion.changeId() != null) {
            criterion = rowOf(criterion.changeId());
        }
        List<Erasable> rows = criterion.rows();
        var marks = new ArrayList<>(
                removes
                        ? stores.marks().of(erasure)
                        : stores.marks().marksFor(source, rows, erasure.kind() == Erasure.Kind.SUBJECT));
        marks.addAll(stores.quarantine().sweep(erasure.id(), sweep(marks, Needle.IN_EVERYTHING)));
        change(now ->
                stores.orders().place(now.id(), stores.properties().targets().keySet(), removes));

        // A record that only its repair ties to the subject does not spell it.
        Sweep sweep = sweep(marks, marks.size() == rows.size() ? Needle.of(rows.get(0)) : Needle.IN_EVERYTHING);
        stores.archive().sweep(sweep, criterion.tables());
        stores.files().sweep(sweep);
        if (removes) {
            stores.spentRepairs().forget(stores.clock().instant());
            stores.findings().erase(source, sweep.erased());
        }
        change(now -> {
            stores.book().searched(now.id());
            if (!removes) {
                stores.book().found(now.id(), found);
            }
        });
        return true;
    }

    private Criterion rowOf(String changeId) {
        Criterion criterion = Criterion.of(
                List.of(
                        stores.quarantine()
                                .rowOf(source, changeId)
                                .or(() -> stores.archive().rowOf(source, changeId, shift))
                                .orElseThrow(
                                        () -> LazaretException.notFound(
                                                "UNKNOWN_EVENT_ID",
                                                "Neither quarantine nor the archive has a change with that id, so nothing was erased. Reject this request, and name the table and the key."))));
        change(now -> stores.book().setCriterion(now.id(), criterion));
        return criterion;
    }

    private Sweep sweep(List<Mark> marks, Needle needle) {
        return new Sweep(source, stores.marks().erased(source, marks), needle, removes, shift, (traces, removal) -> {
            found = found.plus(traces);
            if (removes) {
                requireNoLegalHold();
                change(now -> {
                    removal.run();
                    stores.book().removed(now, traces);
                });
            }
        });
    }

    private void requireNoLegalHold() {
        if (removes) {
            shift.requireNoLegalHold(source);
        }
    }

    private void awaitTargets() {
        List<ErasureOrders.Open> open = stores.orders().open(erasure.id()).stream()
                .filter(order -> stores.properties().targets().containsKey(order.target()))
                .toList();
        open.stream().filter(order -> order.refusal() != null).findFirst().ifPresent(order -> {
            throw LazaretException.conflict(
                    "ERASURE_REFUSED",
                    "The target %s would not delete a row: %s. Nothing was skipped. Remove what stands in the way."
                            .formatted(order.target(), order.refusal()));
        });
        if (!open.isEmpty()) {
            requireNoLegalHold();
            waitBecause("It waits for an answer from %s."
                    .formatted(open.stream().map(ErasureOrders.Open::target).collect(Collectors.joining(", "))));
        } else if (removes) {
            finish(stores.leftovers().of(erasure));
        } else {
            change(now -> stores.book().move(now.id(), Erasure.State.PENDING_APPROVAL, null));
        }
    }

    private void finish(List<Erasure.Leftover> left) {
        change(now -> {
            stores.book().end(now.id(), Erasure.State.DONE, left);
            long rows = now.targets().stream()
                    .map(Erasure.TargetRows::removed)
                    .filter(Objects::nonNull)
                    .mapToLong(Long::longValue)
                    .sum();
            stores.audit()
                    .record(
                            Audit.SYSTEM,
                            "ERASURE_DONE",
                            now.subject(),
                            "%s, %s in targets; digest %s"
                                    .formatted(
                                            requireNonNull(now.removed()).describe(),
                                            Counts.text(rows, "row"),
                                            now.digest()));
        });
    }

    private void waitBecause(String cause) {
        change(now -> stores.book().move(now.id(), now.status(), cause));
    }

    private void stop(String cause) {
        change(now -> {
            stores.book().move(now.id(), Erasure.State.STOPPED, cause);
            stores.audit().record(Audit.SYSTEM, "ERASURE_STOPPED", now.subject(), cause);
            if (removes) {
                stores.alerts()
                        .raise(
                                source,
                                "ERASURE_STOPPED:" + now.id(),
                                "Erasure %d has stopped. %s".formatted(now.id(), cause));
            }
        });
    }

    /** Does nothing to a preview that has been rejected meanwhile, and fails for a worker that has lost its lease. */
    private void change(Consumer<Erasure> change) {
        shift.fenced(() -> {
            Erasure now = stores.book().lock(erasure.id());
            if (now.status() == erasure.status()) {
                change.accept(now);
            }
        });
    }
}
