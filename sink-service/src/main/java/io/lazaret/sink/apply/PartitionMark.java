package io.lazaret.sink.apply;

import io.lazaret.core.event.Barrier;
import io.lazaret.core.version.Version;
import java.util.Comparator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a target has read one partition. A key never leaves its partition, so a record above {@code highest} is newer
 * than anything that the target knows of its key.
 */
public record PartitionMark(Version highest, @Nullable Barrier barrier) {
    /** The barrier up to which every partition has come, once each has brought one. */
    public static @Nullable Barrier complete(Map<Integer, PartitionMark> marks, int partitions) {
        Barrier least = null;
        for (int partition = 0; partition < partitions; partition++) {
            PartitionMark mark = marks.get(partition);
            if (mark == null || mark.barrier == null) {
                return null;
            }
            if (least == null || BARRIER_ORDER.compare(mark.barrier, least) < 0) {
                least = mark.barrier;
            }
        }
        return least;
    }

    static final Comparator<Barrier> BARRIER_ORDER =
            Comparator.comparing(Barrier::version).thenComparing(Barrier::through);
}
