package io.lazaret.replay.confirm;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.version.Version;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.job.ReplayTasks;
import io.lazaret.store.quarantine.Cause;
import io.lazaret.store.quarantine.Confirmations;
import io.lazaret.store.quarantine.Hash;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.Transition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** The only one who closes a record as replayed or superseded, and only by what the targets say they have. */
@Component
public class Confirmer {
    private static final int KEYS_AT_A_TIME = 5_000;

    private final Confirmations confirmations;
    private final HeldRecords records;
    private final ReplayTasks tasks;
    private final LazaretProperties properties;

    Confirmer(Confirmations confirmations, HeldRecords records, ReplayTasks tasks, LazaretProperties properties) {
        this.confirmations = confirmations;
        this.records = records;
        this.tasks = tasks;
        this.properties = properties;
    }

    /** The targets may have changed since the last run. */
    public void resume() {
        confirmations.dueForAllSent();
    }

    /** Says whether there was anything to look at. */
    @Transactional
    public boolean confirmSome() {
        Optional<Set<Hash>> due = confirmations.take(KEYS_AT_A_TIME);
        due.filter(keys -> !keys.isEmpty()).ifPresent(this::confirm);
        return due.isPresent();
    }

    private void confirm(Set<Hash> due) {
        List<HeldRecord> locked = records.lockByKey(due);
        Map<Hash, List<HeldRecord>> byKey = locked.stream().collect(Collectors.groupingBy(HeldRecord::receiptKey));
        List<HeldRecord> open =
                locked.stream().filter(record -> record.status().isOpen()).toList();
        Map<Hash, Map<String, Version>> receipts = confirmations.receipts(open);
        var targets = new HashMap<Integer, Set<String>>();
        open.stream()
                .collect(Collectors.groupingBy(record -> Ending.of(
                        record,
                        targets.computeIfAbsent(record.group().id(), id -> targetsOf(record.cause())),
                        receipts.getOrDefault(record.receiptKey(), Map.of()),
                        requireNonNull(byKey.get(record.receiptKey())))))
                .forEach(this::close);
    }

    private Set<String> targetsOf(Cause cause) {
        String refuser = cause.target();
        return refuser != null ? Set.of(refuser) : properties.targetsOf(cause.source(), cause.table());
    }

    private void close(Ending ending, List<HeldRecord> ended) {
        if (ending instanceof Ending.Replayed) {
            records.move(Transition.CONFIRM, ended, null);
        } else if (ending instanceof Ending.Superseded superseded) {
            records.move(Transition.SUPERSEDE, ended, superseded.why());
        } else if (ending instanceof Ending.Refused refused) {
            tasks.refused(ended, refused.why());
            records.move(Transition.SUPERSEDE, ended, refused.why());
        }
    }
}
