package io.lazaret.store.audit;

import io.lazaret.core.error.LazaretException;
import io.lazaret.store.audit.Verification.Fault;
import io.lazaret.store.audit.Verification.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the entries oldest first, and then the head. */
final class Verifier {
    private static final int MOST_FAULTS = 100;

    private final Chain chain;
    private final @Nullable String expected;
    private final List<Fault> faults = new ArrayList<>();
    private boolean metExpected;
    private long entries;
    private long lastId;
    private byte[] link;
    private @Nullable String checkpoint;

    Verifier(Chain chain, @Nullable String expected) {
        if (expected != null && !expected.matches("[0-9]{1,18}:[0-9a-f]{64}")) {
            throw LazaretException.invalid(
                    "BAD_CHECKPOINT",
                    "That is no checkpoint. Give one as an earlier verification gave it: number:hash.");
        }
        this.chain = chain;
        this.expected = expected;
        link = chain.firstLink();
    }

    void take(Audit.Entry entry) {
        byte[] hash = HexFormat.of().parseHex(entry.hash());
        if (entry.id() > lastId + 1) {
            fault(Kind.REMOVED, lastId + 1, range(lastId + 1, entry.id() - 1) + " removed.");
        } else if (!Arrays.equals(
                hash,
                chain.hash(
                        link,
                        entry.id(),
                        entry.at(),
                        entry.actor(),
                        entry.action(),
                        entry.subject(),
                        entry.detail()))) {
            fault(
                    Kind.EDITED,
                    entry.id(),
                    "Entry %d is not as it was written, or does not follow the entry that it did."
                            .formatted(entry.id()));
        }
        entries++;
        lastId = entry.id();
        link = chain.linkAfter(hash);
        checkpoint = entry.id() + ":" + entry.hash();
        metExpected |= checkpoint.equals(expected);
    }

    Verification end(long headId, byte[] headLink) {
        if (headId > lastId) {
            fault(Kind.CUT_OFF, lastId + 1, range(lastId + 1, headId) + " cut off the end.");
        } else if (headId < lastId || !Arrays.equals(link, headLink)) {
            fault(
                    Kind.CUT_OFF,
                    lastId + 1,
                    "The trail's head does not belong to entry %d, so later entries were cut off.".formatted(lastId));
        }
        if (expected != null && !metExpected) {
            long id = Long.parseLong(expected.substring(0, expected.indexOf(':')));
            fault(
                    Kind.REPLACED,
                    id,
                    "The checkpoint at entry %d is not in the trail: the store was set back or replaced since."
                            .formatted(id));
        }
        return new Verification(faults.isEmpty(), entries, faults, faults.isEmpty() ? checkpoint : null);
    }

    private void fault(Kind kind, long entry, String text) {
        if (faults.size() < MOST_FAULTS) {
            faults.add(new Fault(kind, entry, text));
        }
    }

    private static String range(long first, long last) {
        return first == last ? "Entry %d was".formatted(first) : "Entries %d to %d were".formatted(first, last);
    }
}
