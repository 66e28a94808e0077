package io.lazaret.replay.erasure;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.intake.FileText;
import io.lazaret.core.intake.RecordReader;
import io.lazaret.platform.blob.Blobs;
import io.lazaret.store.batch.Batch;
import io.lazaret.store.batch.KeptFiles;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.erasure.Traces;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Searches the files that were sent to a stream, and blanks the lines of erased records. */
@Component
final class FileSweeper {

    private final KeptFiles kept;
    private final Blobs blobs;
    private final Contracts contracts;

    FileSweeper(KeptFiles kept, Blobs blobs, Contracts contracts) {
        this.kept = kept;
        this.blobs = blobs;
        this.contracts = contracts;
    }

    void sweep(Sweep sweep) {
        for (List<Batch> some = kept.after(sweep.source(), "");
                !some.isEmpty();
                some = kept.after(sweep.source(), some.get(some.size() - 1).id())) {
            some.forEach(batch -> sweep(batch, sweep));
        }
    }

    void sweep(Batch batch, Sweep sweep) {
        sweep.shift().keepAlive();
        try {
            searchAndBlank(batch, sweep);
        } catch (IOException e) {
            // Retention may have taken it since it was listed.
            if (kept.isKept(batch)) {
                throw LazaretException.conflict(
                        "UNREADABLE_BATCH",
                        "The file of batch %s, %s, cannot be read or rewritten (%s). Nothing was skipped. Restore it from a backup, or make room."
                                .formatted(
                                        batch.id(), batch.blob(), e.getClass().getSimpleName()));
            }
        }
    }

    private void searchAndBlank(Batch batch, Sweep sweep) throws IOException {
        Map<Long, Integer> lengths;
        try {
            lengths = search(batch, sweep);
        } catch (LazaretException e) {
            if (batch.status() != Batch.Status.FAILED
                    || !List.of("UNREADABLE_FILE", "FILE_TOO_LARGE").contains(e.code())) {
                throw e;
            }
            // Nobody can show that it lacks the subject, and its sender was told that nothing of it was taken.
            if (sweep.mayRemove()) {
                blobs.delete(batch.blob());
            }
            sweep.tallying().count(Traces.UNREADABLE_FILE, () -> kept.removed(batch));
            return;
        }
        if (!lengths.isEmpty()) {
            if (sweep.mayRemove()) {
                blank(batch, lengths, sweep);
            }
            sweep.tallying().count(Traces.inFile(lengths.size()), () -> {});
        }
    }

    private Map<Long, Integer> search(Batch batch, Sweep sweep) throws IOException {
        var lengths = new HashMap<Long, Integer>();
        try (RecordReader reader = RecordReader.open(
                blobs.open(batch.blob()),
                batch.format(),
                contracts.version(batch.ruleVersion()).contract().fileShape())) {

            for (RecordReader.FileRecord record = reader.next(); record != null; record = reader.next()) {
                if (sweep.needle().mayBeIn(record.bytes())
                        && sweep.erased()
                                .covers(record.toEvent(
                                        batch.stream(), batch.id(), batch.uri(), null, batch.receivedAt()))) {
                    lengths.put(record.line(), record.bytes().length);
                }
                sweep.shift().keepAlive();
            }
        }
        return lengths;
    }

    private void blank(Batch batch, Map<Long, Integer> lengths, Sweep sweep) throws IOException {
        blobs.replace(batch.blob(), out -> {
            try (InputStream file = blobs.open(batch.blob())) {
                FileText.of(file).copyBlanking(lengths, out, sweep.shift()::keepAlive);
            }
        });
        if (!kept.isKept(batch)) {
            blobs.delete(batch.blob());
        }
    }
}
