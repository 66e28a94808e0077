package io.lazaret.replay.confirm;

import io.lazaret.core.version.Version;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.Status;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How an open record ends, by what each of its targets has for the key. */
sealed interface Ending {
    /** Some target has not answered yet. */
    record Open() implements Ending {}

    record Replayed() implements Ending {}

    record Superseded(String why) implements Ending {}

    /** A target refused the repair, and what it refused is held as a record of its own. */
    record Refused(String why) implements Ending {}

    /**
     * A newer held change counts only once it is a record here. Its hold reaches the targets earlier, when it is not
     * yet known whether it is this same row again.
     *
     * @param receipts the version that each target has, by its name
     * @param siblings all records under the same key
     */
    static Ending of(HeldRecord record, Set<String> targets, Map<String, Version> receipts, List<HeldRecord> siblings) {
        List<Ending> answers = targets.stream()
                .map(target -> at(target, record, receipts.get(target), siblings))
                .toList();
        return Stream.of(Open.class, Refused.class, Replayed.class, Superseded.class)
                .flatMap(weightiest -> answers.stream().filter(weightiest::isInstance))
                .findFirst()
                .orElseGet(Open::new);
    }

    private static Ending at(String target, HeldRecord record, @Nullable Version receipt, List<HeldRecord> siblings) {
        boolean sent = record.status() == Status.REPLAYING;
        if (sent && record.sentVersion().equals(receipt)) {
            return new Replayed();
        }
        if (receipt != null && receipt.isAfter(record.sentVersion())) {
            return new Superseded("The source has changed or deleted the row since.");
        }
        for (HeldRecord other : siblings) {
            String refuser = other.cause().target();
            if (!other.version().isAfter(record.version()) || (refuser != null && !refuser.equals(target))) {
                continue;
            }
            if (other.version().isAfter(record.sentVersion())) {
                return new Superseded("A newer change to the row is held.");
            }
            if (sent && other.version().equals(record.sentVersion())) {
                return new Refused("%s refused the repair. What it refused is held in group %d."
                        .formatted(target, other.group().id()));
            }
        }
        return new Open();
    }
}
