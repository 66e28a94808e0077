package io.lazaret.sink.reconcile;

import com.google.common.collect.Sets;
import io.lazaret.core.erasure.Erased;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.sink.reconcile.compare.Checksums.Sum;
import io.lazaret.sink.reconcile.compare.Mismatch;
import io.lazaret.sink.reconcile.compare.Narrowing;
import io.lazaret.sink.reconcile.compare.Settling;
import io.lazaret.sink.reconcile.compare.Side;
import io.lazaret.sink.reconcile.compare.Subject;
import io.lazaret.sink.reconcile.compare.TargetSide;
import io.lazaret.store.erasure.ErasureMarks;
import io.lazaret.store.reconcile.Difference;
import io.lazaret.store.reconcile.Explanation;
import io.lazaret.store.reconcile.Finding;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** One try at comparing one table with one target: checksums narrowed to keys, and a sample read in full. */
final class TableComparison {
    private static final int SAMPLE = 100;
    private static final int MOST_UNEXPLAINED = 100_000;
    private static final int MOST_DAYS = 100;

    private final String source;
    private final Subject subject;
    private final String target;
    private final Ends ends;
    private final Explainer explainer;
    private final ErasureMarks marks;
    private final Side atSource;
    private final TargetSide atTarget;
    private final Settling settling;
    private final Map<Explanation, Long> counts = new EnumMap<>(Explanation.class);
    private final List<Difference> listed = new ArrayList<>();
    private long missedDeletes;

    TableComparison(Continuity way, Subject subject, String target) {
        this.source = way.source();
        this.subject = subject;
        this.target = target;
        this.ends = way.ends();
        this.explainer = way.stores().explainer();
        this.marks = way.stores().marks();
        atSource = ends.source().side(subject);
        atTarget = ends.target(target).side(subject);
        settling = new Settling(subject.shape(), atSource, atTarget, () -> way.catchUp(target));
    }

    Finding run() {
        var narrowing = new Narrowing(atSource, atTarget);
        Narrowing.Sums sums = narrowing.sumAll();
        List<Row> sample = ends.source().sample(subject, SAMPLE);
        // Sampled keys wait with the first suspects, so that none is settled twice.
        var unsettled = new HashSet<>(sample);
        Set<Row> sampled = Set.copyOf(sample);
        boolean whole = narrowing.narrow(sums, suspects -> {
            suspects.stream().filter(key -> !sampled.contains(key)).forEach(unsettled::add);
            settle(unsettled);
            return counts.getOrDefault(Explanation.UNEXPLAINED, 0L) < MOST_UNEXPLAINED;
        });
        settle(unsettled);
        Set<LocalDate> days =
                Sets.union(sums.source().days().keySet(), sums.target().days().keySet());
        boolean lasting = counts.keySet().stream().anyMatch(explanation -> explanation != Explanation.IN_FLIGHT);
        var figures = new Finding.Figures(
                sumsOf(sums.source().total(), sums.target().total()),
                atTarget.deletedKeys(),
                missedDeletes,
                1 << Narrowing.FIRST_BITS,
                sums.differingBuckets(),
                subject.dateColumn(),
                days.size(),
                lasting ? differingDays(days, sums) : List.of(),
                sample.size(),
                counts,
                !whole);
        return new Finding(subject.shape().table().id(), target, null, figures);
    }

    List<Difference> differences() {
        return listed;
    }

    /** Empties the set. */
    private void settle(Set<Row> keys) {
        List<Mismatch> mismatches = withoutErased(settling.settle(List.copyOf(keys)));
        keys.clear();
        for (Difference difference : explainer.explain(source, subject.shape(), target, mismatches)) {
            if (counts.merge(difference.explanation(), 1L, Long::sum) <= Finding.MOST_LISTED) {
                listed.add(difference);
            }
            if (difference.explanation() == Explanation.UNEXPLAINED && difference.kind() == Difference.Kind.EXTRA) {
                missedDeletes++;
            }
        }
    }

    /** An erased row is counted and not listed, since a report must not keep its key. */
    private List<Mismatch> withoutErased(List<Mismatch> mismatches) {
        Erased erased = marks.current(source);
        TableSchema shape = subject.shape();
        if (mismatches.isEmpty() || !erased.watches(shape.table())) {
            return mismatches;
        }
        Set<Row> covered = ends
                .source()
                .read(subject, mismatches.stream().map(Mismatch::key).toList(), erased.fieldsOf(shape.table()))
                .stream()
                .filter(row -> erased.covers(shape.table(), row))
                .map(row -> row.select(shape.key()))
                .collect(Collectors.toSet());
        covered.forEach(key -> counts.merge(Explanation.ERASED, 1L, Long::sum));
        return mismatches.stream()
                .filter(mismatch -> !covered.contains(mismatch.key()))
                .toList();
    }

    private static List<Finding.Day> differingDays(Set<LocalDate> days, Narrowing.Sums sums) {
        Map<LocalDate, Sum> ofSource = sums.source().days();
        Map<LocalDate, Sum> ofTarget = sums.target().days();
        return days.stream()
                .filter(day -> !Objects.equals(ofSource.get(day), ofTarget.get(day)))
                .sorted(Comparator.reverseOrder())
                .limit(MOST_DAYS)
                .map(day -> new Finding.Day(
                        day.toString(),
                        sumsOf(ofSource.getOrDefault(day, Sum.NONE), ofTarget.getOrDefault(day, Sum.NONE))))
                .toList();
    }

    private static Finding.Sums sumsOf(Sum ofSource, Sum ofTarget) {
        HexFormat hex = HexFormat.of();
        return new Finding.Sums(
                ofSource.rows(),
                ofTarget.rows(),
                hex.toHexDigits(ofSource.checksum()),
                hex.toHexDigits(ofTarget.checksum()));
    }
}
