package io.lazaret.sink.apply;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Hold;
import io.lazaret.core.event.Operation;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.store.delivery.Receipt;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One key while a run of records passes over it. This is the rule that the newest wins:
 *
 * <ul>
 *   <li>A record must be newer than the key's row or deletion.
 *   <li>It must not be older than the table's floor, nor, for an unknown key, as old as the horizon. Only the repair of
 *       a hold that still stands is excused, since whatever overtook it would have released the hold.
 *   <li>A hold stands until the key's version reaches it.
 * </ul>
 */
final class KeyState {
    private final Row key;
    private final Version floor;
    private final Version horizon;

    private @Nullable Version version;
    private boolean live;
    private boolean mayHaveRow = true;
    private List<Version> storedHolds = List.of();
    private List<Hold> newHolds = List.of();
    private @Nullable Change winner;
    private boolean owesReceipt;
    private boolean expected;
    private boolean presumedNew;
    private boolean needsRow;
    private boolean needsDeletion;

    KeyState(Row key, Version floor, Version horizon) {
        this.key = key;
        this.floor = floor;
        this.horizon = horizon;
    }

    Row key() {
        return key;
    }

    /**
     * A fresh record wins whatever is stored. A new row is still looked for, because inserting beats merging, unless the
     * table takes it on trust.
     */
    void expect(Arrival arrival, boolean onTrust) {
        boolean creates = arrival.message() instanceof Change change && change.operation() == Operation.CREATE;
        if (!expected) {
            expected = true;
            presumedNew = creates && onTrust;
        }
        needsDeletion |= !arrival.fresh();
        needsRow |= !arrival.fresh() || (creates && !onTrust);
    }

    boolean needsRow() {
        return needsRow;
    }

    boolean needsDeletion() {
        return needsDeletion;
    }

    void found(@Nullable Version row, @Nullable Version deletion, List<Version> holds) {
        mayHaveRow = needsRow ? row != null : !presumedNew;
        live = row != null && (deletion == null || row.isAfter(deletion));
        version = live ? row : deletion;
        storedHolds = holds;
    }

    Outcome take(Change change, boolean fresh) {
        Version offered = change.version();
        owesReceipt |= offered.revision() > 0;
        if (admits(offered)) {
            winner = change;
            version = offered;
            live = change.operation() != Operation.DELETE;
            return Outcome.APPLIED;
        }
        return Arrival.isRedelivery(change, fresh) || offered.equals(version) ? Outcome.DUPLICATE : Outcome.SUPERSEDED;
    }

    void take(Hold hold) {
        if (!admits(hold.version())) {
            owesReceipt = true;
        } else if (holds().noneMatch(hold.version()::equals)) {
            newHolds = Stream.concat(newHolds.stream(), Stream.of(hold)).toList();
        }
    }

    private boolean admits(Version offered) {
        if (isReached(offered)) {
            return false;
        }
        boolean forgotten = floor.isAfter(offered) || (version == null && !offered.isAfter(horizon));
        return !forgotten || holds().anyMatch(held -> held.withRevision(0).equals(offered.withRevision(0)));
    }

    private boolean isReached(Version other) {
        return version != null && !other.isAfter(version);
    }

    private Stream<Version> holds() {
        return Stream.concat(storedHolds.stream(), newHolds.stream().map(Hold::version));
    }

    void conclude(TableName table, Route route, TableWrite write, Effects effects) {
        if (winner != null) {
            (!live ? write.deletes() : mayHaveRow ? write.upserts() : write.inserts()).add(winner);
        }
        if (!owesReceipt && storedHolds.isEmpty() && newHolds.isEmpty()) {
            return;
        }
        byte[] keyHash = route.keyHash(table, key);
        storedHolds.stream()
                .filter(this::isReached)
                .forEach(held -> write.released().add(new TableWrite.Released(key, held)));
        newHolds.stream()
                .filter(hold -> !isReached(hold.version()))
                .forEach(hold -> write.holds().add(new TableWrite.NewHold(hold, keyHash)));
        Version attested = attested();
        if (attested != null && (owesReceipt || holds().anyMatch(this::isReached))) {
            effects.receipt(new Receipt(route.target(), route.source(), table, keyHash, attested, !live));
        }
    }

    /** A floor says nothing of a key that a hold has kept from it. */
    private @Nullable Version attested() {
        if (live || !holds().allMatch(this::isReached)) {
            return version;
        }
        return Collections.max(List.of(floor, version == null ? horizon : version));
    }
}
