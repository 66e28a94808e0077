package io.lazaret.sink.reconcile.compare;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.store.reconcile.Difference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Tells a lasting difference from a change on its way. A round reads the source, lets the target catch up with that
 * read, and reads the target. If the key's mark is as it was before the round, no change explains a difference. Two such
 * rounds are needed, since capture skips an update whose row is gone by the time it reads it again.
 */
public final class Settling {
    private static final int QUIET_ROUNDS = 2;
    private static final int CHANGES_OF_A_BUSY_KEY = 2;

    private record Suspect(TargetSide.Mark mark, int quietRounds, int changes) {
        Suspect then(TargetSide.Mark next) {
            return next.equals(mark) ? new Suspect(next, quietRounds + 1, changes) : new Suspect(next, 0, changes + 1);
        }
    }

    private final List<String> columns;
    private final Side source;
    private final TargetSide target;
    private final Runnable catchUp;

    /** {@code catchUp} returns once the target has all that the source had committed when it was called. */
    public Settling(TableSchema shape, Side source, TargetSide target, Runnable catchUp) {
        this.columns = shape.columnNames();
        this.source = source;
        this.target = target;
        this.catchUp = catchUp;
    }

    /** Keys that are found equal once are left out. */
    public List<Mismatch> settle(List<Row> keys) {
        var suspects = new HashMap<Row, Suspect>();
        // Most suspects were only changing while they were summed, and need no wait.
        compare(keys, () -> {}).forEach(first -> suspects.put(first.key(), new Suspect(first.mark(), 0, 0)));
        var found = new ArrayList<Mismatch>();
        while (!suspects.isEmpty()) {
            Map<Row, Suspect> before = Map.copyOf(suspects);
            suspects.clear();
            for (Mismatch seen : compare(List.copyOf(before.keySet()), catchUp)) {
                Suspect suspect = requireNonNull(before.get(seen.key())).then(seen.mark());
                if (suspect.quietRounds() == QUIET_ROUNDS) {
                    found.add(
                            new Mismatch(seen.key(), seen.kind(), seen.columns(), seen.targetRow(), seen.mark(), true));
                } else if (suspect.changes() == CHANGES_OF_A_BUSY_KEY) {
                    found.add(seen);
                } else {
                    suspects.put(seen.key(), suspect);
                }
            }
        }
        return found;
    }

    private List<Mismatch> compare(List<Row> keys, Runnable between) {
        Map<Row, List<Image>> atSource = byKey(source.read(keys));
        between.run();
        Map<Row, List<Image>> atTarget = byKey(target.read(keys));
        List<Row> unequal = keys.stream()
                .filter(key ->
                        !Image.agree(atSource.getOrDefault(key, List.of()), atTarget.getOrDefault(key, List.of())))
                .toList();
        List<TargetSide.Mark> marks = target.marks(unequal);
        return IntStream.range(0, unequal.size())
                .mapToObj(i -> mismatch(
                        unequal.get(i),
                        atSource.getOrDefault(unequal.get(i), List.of()),
                        atTarget.getOrDefault(unequal.get(i), List.of()),
                        marks.get(i)))
                .toList();
    }

    private static Map<Row, List<Image>> byKey(List<Image> rows) {
        return rows.stream().collect(Collectors.groupingBy(Image::key));
    }

    private Mismatch mismatch(Row key, List<Image> atSource, List<Image> atTarget, TargetSide.Mark mark) {
        if (atTarget.isEmpty()) {
            return new Mismatch(key, Difference.Kind.MISSING, List.of(), null, mark, false);
        }
        if (atSource.isEmpty() || atTarget.size() > 1) {
            return new Mismatch(key, Difference.Kind.EXTRA, List.of(), null, mark, false);
        }
        List<String> differing = IntStream.range(0, columns.size())
                .filter(column -> atTarget.get(0).differsAt(column, atSource.get(0)))
                .mapToObj(columns::get)
                .toList();
        return new Mismatch(key, Difference.Kind.CHANGED, differing, atTarget.get(0), mark, false);
    }
}
