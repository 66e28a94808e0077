package io.lazaret.store.quarantine;

import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;

/** How many records of one group have one status. */
public record GroupTally(Group group, Status status, long records) {

    /** Every status is there, in order, also with a zero. */
    public static Map<Status, Long> byStatus(Collection<GroupTally> tallies) {
        var counts = new EnumMap<Status, Long>(Status.class);
        Arrays.stream(Status.values()).forEach(status -> counts.put(status, 0L));
        tallies.forEach(tally -> counts.merge(tally.status(), tally.records(), Long::sum));
        return counts;
    }
}
