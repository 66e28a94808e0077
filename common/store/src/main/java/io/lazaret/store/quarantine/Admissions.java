package io.lazaret.store.quarantine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides, for one batch, which arrivals open a record and what the others do to the records that they repeat. */
final class Admissions {
    record Content(
            Hash key,
            Hash payload,
            @Nullable String target,
            @Nullable Long schemaChange,
            String occasion) {}

    /** The newest arrival of each content that has no record yet. */
    final Map<Content, Arrival> opened = new LinkedHashMap<>();

    /** The newest arrival that each record must follow, by its id. */
    final Map<Long, Arrival> followed = new LinkedHashMap<>();

    final Set<HeldRecord> retaken = new HashSet<>();

    /** Repairs for one target that it has refused again, by the reason. */
    final Map<String, Set<HeldRecord>> refusedAgain = new HashMap<>();

    private final Map<Hash, List<HeldRecord>> byKey = new HashMap<>();

    /** Takes the records under the batch's keys, oldest first. */
    Admissions(List<HeldRecord> existing) {
        for (HeldRecord record : existing) {
            Stream.of(record.keyHash(), record.receiptKey())
                    .distinct()
                    .forEach(key -> byKey.computeIfAbsent(key, unused -> new ArrayList<>())
                            .add(record));
        }
    }

    Admission admit(Arrival arrival) {
        if (isRefusalOfItsOwnRepair(arrival)) {
            return Admission.REPEATED;
        }
        HeldRecord same = null;
        for (HeldRecord record : recordsUnder(arrival.keyHash(), arrival)) {
            if (record.payloadHash().equals(arrival.payloadHash())
                    && (arrival.isRow() || arrival.version().revision() == 0 || isSameDelivery(record, arrival))) {
                same = record;
            }
        }
        if (same != null && (!arrival.isRow() || !arrival.version().isAfter(same.version()) || follow(same, arrival))) {
            return Admission.REPEATED;
        }
        // Each repair of an event that a target refuses needs an answer of its own.
        String occasion = arrival.isRow() || arrival.version().revision() == 0 ? "" : arrival.eventId();
        var content = new Content(
                arrival.keyHash(),
                arrival.payloadHash(),
                arrival.withheld().target(),
                arrival.schemaChange(),
                occasion);
        boolean first = !opened.containsKey(content);
        opened.merge(content, arrival, Admissions::newer);
        return first ? Admission.OPENED : Admission.REPEATED;
    }

    /** A record that was superseded before any repair of it was approved is history, and the row opens a new one. */
    private boolean follow(HeldRecord record, Arrival arrival) {
        if (record.status() == Status.SUPERSEDED && record.repairId() == null) {
            return false;
        }

        followed.merge(record.id(), arrival, Admissions::newer);
        if (Transition.RETAKE.startsAt(record.status())) {
            retaken.add(record);
        }
        return true;
    }

    private boolean isRefusalOfItsOwnRepair(Arrival arrival) {
        if (arrival.withheld().target() == null) {
            return false;
        }
        for (HeldRecord record : recordsUnder(arrival.receiptKey(), arrival)) {
            boolean itsOwn = arrival.version().isAfter(record.version())
                    && !arrival.version().isAfter(record.sentVersion());
            if (itsOwn) {
                if (record.status() == Status.REPLAYING && arrival.version().equals(record.sentVersion())) {
                    String why = "%s refused the repair too: %s"
                            .formatted(
                                    arrival.withheld().target(),
                                    arrival.withheld().reasons().get(0).message());
                    refusedAgain.computeIfAbsent(why, unused -> new HashSet<>()).add(record);
                }
                return true;
            }
        }
        return false;
    }

    /** What waits for a schema change has not been judged, so it repeats only what waits for the same one. */
    private List<HeldRecord> recordsUnder(Hash key, Arrival arrival) {
        return byKey.getOrDefault(key, List.of()).stream()
                .filter(record -> Objects.equals(record.cause().schemaChange(), arrival.schemaChange()))
                .filter(record -> Objects.equals(
                        record.cause().target(), arrival.withheld().target()))
                .toList();
    }

    private static boolean isSameDelivery(HeldRecord record, Arrival arrival) {
        return record.eventId().equals(arrival.eventId()) && record.version().equals(arrival.version());
    }

    private static Arrival newer(Arrival one, Arrival other) {
        return other.version().isAfter(one.version()) ? other : one;
    }
}
