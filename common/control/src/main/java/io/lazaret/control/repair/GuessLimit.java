package io.lazaret.control.repair;

import io.lazaret.control.security.Actor;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.patch.Guessing;
import io.lazaret.core.patch.Patch;
import io.lazaret.core.patch.Remedy;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.Status;
import io.lazaret.store.repair.Guesses;
import io.lazaret.store.repair.Mender;
import io.lazaret.store.reveal.Reveal;
import io.lazaret.store.reveal.RevealBook;
import java.util.HashMap;
import java.util.List;
import org.springframework.stereotype.Component;

/** Lets a few patches be tried against a record's masked values, and not the many that reading one would take. */
@Component
class GuessLimit {
    private static final int MOST_GUESSES = 5;

    private final Guesses guesses;
    private final RevealBook reveals;
    private final Mender mender;

    GuessLimit(Guesses guesses, RevealBook reveals, Mender mender) {
        this.guesses = guesses;
        this.reveals = reveals;
        this.mender = mender;
    }

    /** Records that the author may see unmasked just now are not counted. */
    void count(Remedy remedy, List<HeldRecord> records) {
        Patch patch = Patch.of(remedy);
        var byGroup = new HashMap<Integer, Boolean>();
        List<HeldRecord> asked = records.stream()
                .filter(record -> record.status() == Status.QUARANTINED
                        && byGroup.computeIfAbsent(
                                record.group().id(), id -> Guessing.isGuess(patch, mender.chainOf(record.cause()))))
                .toList();
        if (asked.isEmpty()) {
            return;
        }
        String author = Actor.current().name();
        List<Reveal> open = reveals.open();
        long[] masked = asked.stream()
                .mapToLong(HeldRecord::id)
                .filter(id -> open.stream().noneMatch(reveal -> reveal.shows(id, author)))
                .toArray();
        guesses.add(remedy, masked, MOST_GUESSES).ifPresent(id -> {
            throw new LazaretException(
                    LazaretException.Kind.FORBIDDEN,
                    "TOO_MANY_GUESSES",
                    "A rule relates this change to a masked value, and %d other such changes have been tried on record %d. More could tell the value. Nothing was saved. Ask for a reveal of the record, or mend it at the source."
                            .formatted(MOST_GUESSES, id));
        });
    }
}
