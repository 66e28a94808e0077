package io.lazaret.sink.atomic;

import io.lazaret.core.event.Barrier;
import io.lazaret.core.version.Version;
import io.lazaret.sink.atomic.Stage.StandingHold;
import io.lazaret.store.position.ValidationProgress;
import io.lazaret.store.quarantine.Hash;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Tells the holds that must stop publication from those whose change was given up, by a rule or by a person. */
@Component
final class OpenHolds {
    /** The record is absent in the moment between a hold's publication and validation's commit. */
    record Blocker(StandingHold hold, @Nullable Long recordId) {
        Commit commit() {
            return Commit.of(hold.version());
        }
    }

    private final HeldRecords records;
    private final ValidationProgress validation;

    OpenHolds(HeldRecords records, ValidationProgress validation) {
        this.records = records;
        this.validation = validation;
    }

    Optional<Blocker> firstOf(String source, String target, List<StandingHold> holds) {
        // Read first: whatever validation had passed by then has its record, if it is ever to have one.
        Version judged = validation.barrier(source).map(Barrier::version).orElse(Version.ORIGIN);
        Map<Hash, List<HeldRecord>> open =
                records
                        .findByKey(holds.stream()
                                .map(hold -> new Hash(hold.keyHash()))
                                .toList())
                        .stream()
                        .filter(record -> record.status().isOpen())
                        .filter(record -> record.cause().target() == null
                                || target.equals(record.cause().target()))
                        .collect(Collectors.groupingBy(HeldRecord::keyHash));
        for (StandingHold hold : holds) {
            Optional<Long> record = open.getOrDefault(new Hash(hold.keyHash()), List.of()).stream()
                    .filter(held -> !hold.version().withRevision(0).isAfter(held.version()))
                    .map(HeldRecord::id)
                    .findFirst();
            if (record.isPresent() || hold.version().isAfter(judged)) {
                return Optional.of(new Blocker(hold, record.orElse(null)));
            }
        }
        return Optional.empty();
    }
}
