package io.lazaret.store.ledger;

import io.lazaret.store.count.Outcome;
import io.lazaret.store.delivery.TargetTally;
import java.time.LocalDate;
import java.util.Map;

/**
 * What became of one day's records on their way to one target. It always holds that {@code intake + surplus = applied +
 * superseded + duplicate + held + dropped + erased + inFlight}.
 *
 * @param day of capture or intake, in UTC
 * @param held they opened a record in quarantine, at validation or because the target refused them
 * @param inFlight validation has passed them, and the target has not reported them yet
 * @param surplus the target has counted them and validation has not; more than a moment's worth is a fault
 * @param resent copies that a crash made validation send again, which the target knew and left
 * @param repaired repairs of held records that the target applied
 */
public record LedgerLine(
        String source,
        LocalDate day,
        Kind kind,
        String target,
        long intake,
        long applied,
        long superseded,
        long duplicate,
        long held,
        long dropped,
        long erased,
        long inFlight,
        long surplus,
        long resent,
        long repaired) {
    public enum Kind {
        CHANGES,
        SYNCED_ROWS,
        EVENTS
    }

    /** Whose records a line is about. */
    record Account(String source, LocalDate day, Kind kind, String target) {}

    /** Sets validation's count of each {@link Outcome}, by name, against the target's. */
    static LedgerLine of(Account account, Map<String, Long> judged, TargetTally delivered, long repaired) {
        long owed = judged.getOrDefault(Outcome.PASSED.name(), 0L) - delivered.applied() - delivered.refused();
        // Only validation's count tells a synced row that it sent twice from one that was read twice.
        long superseded =
                account.kind() == Kind.SYNCED_ROWS ? atMost(delivered.superseded(), owed) : delivered.superseded();
        long duplicate = switch (account.kind()) {
            case CHANGES -> 0;
            case SYNCED_ROWS -> atMost(delivered.duplicate(), owed - superseded);
            case EVENTS -> delivered.duplicate();
        };
        long open = owed - superseded - duplicate;
        return new LedgerLine(
                account.source(),
                account.day(),
                account.kind(),
                account.target(),
                judged.values().stream().mapToLong(Long::longValue).sum(),
                delivered.applied(),
                superseded,
                duplicate
                        + judged.getOrDefault(Outcome.DUPLICATE.name(), 0L)
                        + judged.getOrDefault(Outcome.ALREADY_HELD.name(), 0L),
                delivered.refused() + judged.getOrDefault(Outcome.HELD.name(), 0L),
                judged.getOrDefault(Outcome.DROPPED.name(), 0L),
                judged.getOrDefault(Outcome.ERASED.name(), 0L),
                Math.max(0, open),
                Math.max(0, -open),
                delivered.superseded() - superseded + delivered.duplicate() - duplicate,
                repaired);
    }

    private static long atMost(long count, long room) {
        return Math.max(0, Math.min(count, room));
    }
}
