package io.lazaret.control.repair;

import static java.util.Objects.requireNonNull;

import io.lazaret.control.security.Actor;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.store.quarantine.Census;
import io.lazaret.store.quarantine.GroupTally;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.store.quarantine.Status;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The records that an action is meant for: these ids, or all that match a filter.
 */
public record Selection(
        @Nullable List<Long> recordIds, @Nullable RecordFilter filter) {
    /** A filter that matches more gives its oldest. */
    public static final int MOST_RECORDS = 100_000;

    /**
     * The chosen ids.
     *
     * @param leftOver records that match the filter and are beyond the limit
     */
    @SuppressWarnings("ArrayRecordComponent") // It goes straight to the store.
    record Chosen(long[] ids, long leftOver) {}

    /** A filter without a status means the one that the action applies to. It matches only in the caller's sources. */
    Chosen resolve(Census census, Status usual, Right right) {
        if ((recordIds == null) == (filter == null)) {
            throw LazaretException.invalid(
                    "BAD_SELECTION", "Name the records either by record_ids or by a filter. Nothing was saved.");
        }
        if (filter != null) {
            RecordFilter exact = filter.status() == null ? filter.withStatus(usual) : filter;
            List<GroupTally> tallies = census.tallies(exact).stream()
                    .filter(tally ->
                            Actor.current().may(right, tally.group().cause().source()))
                    .toList();
            long[] ids = census.oldest(exact, tallies, MOST_RECORDS);
            if (ids.length == 0) {
                throw LazaretException.conflict(
                        "NO_RECORDS", "No %s record matches the filter. Nothing was saved.".formatted(exact.status()));
            }
            return new Chosen(
                    ids,
                    ids.length < MOST_RECORDS
                            ? 0
                            : Math.max(
                                    0,
                                    tallies.stream()
                                                    .mapToLong(GroupTally::records)
                                                    .sum()
                                            - ids.length));
        }
        List<Long> given = requireNonNull(recordIds);
        if (given.isEmpty() || given.size() > MOST_RECORDS || given.stream().anyMatch(Objects::isNull)) {
            throw LazaretException.invalid(
                    "BAD_SELECTION",
                    "Name from 1 to %,d records by their ids. Nothing was saved.".formatted(MOST_RECORDS));
        }
        return new Chosen(given.stream().mapToLong(Long::longValue).distinct().toArray(), 0);
    }

    /** An id that names nothing, or a record of someone else's source, is never passed over. */
    static List<HeldRecord> requireAll(long[] ids, List<HeldRecord> found, Right right) {
        found.stream()
                .map(record -> record.cause().source())
                .distinct()
                .forEach(source -> Actor.current().require(right, source));
        if (found.size() < ids.length) {
            Set<Long> present = found.stream().map(HeldRecord::id).collect(Collectors.toSet());
            long missing = Arrays.stream(ids)
                    .filter(id -> !present.contains(id))
                    .findFirst()
                    .orElseThrow();
            throw LazaretException.notFound(
                    "UNKNOWN_RECORD", "There is no held record %d. Nothing was saved.".formatted(missing));
        }
        return found;
    }
}
