package io.lazaret.replay.erasure;

import io.lazaret.core.erasure.Needle;
import io.lazaret.core.text.Counts;
import io.lazaret.platform.work.BackgroundWork;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.batch.Batch;
import io.lazaret.store.erasure.Erasure;
import io.lazaret.store.lease.Lease;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Brings previews and erasures on, and scrubs the files that bring an erased record again. */
@Component
final class ErasureService extends BackgroundWork {
    private static final Duration PAUSE = Duration.ofMillis(500);
    private static final Duration PAUSE_IN_AN_OUTAGE = Duration.ofSeconds(2);

    private final ErasureStores stores;

    ErasureService(ErasureStores stores) {
        this.stores = stores;
    }

    @Override
    protected List<Worker> startWorkers() {
        return List.of(Worker.start("erasure", worker -> worker.sleep(work(worker) ? PAUSE : PAUSE_IN_AN_OUTAGE)));
    }

    /** Says whether nothing was out of reach. */
    private boolean work(Worker worker) throws IOException, InterruptedException {
        boolean idle =
                stores.book().atWork().isEmpty() && stores.keptFiles().toScrub().isEmpty();
        Optional<Lease> lease = idle ? Optional.empty() : stores.leases().acquire("erasure");
        if (lease.isEmpty()) {
            return true;
        }
        try {
            var shift = new Shift(worker, lease.get(), stores);
            boolean smooth = true;
            for (Erasure erasure : stores.book().atWork()) {
                smooth &= new ErasureRun(erasure, shift, stores).advance();
            }
            stores.keptFiles().toScrub().forEach(batch -> scrub(batch, shift));
            return smooth;
        } finally {
            stores.leases().release(lease.get());
        }
    }

    private void scrub(Batch batch, Shift shift) {
        stores.marks().refresh();
        String stream = batch.stream();
        stores.files()
                .sweep(
                        batch,
                        new Sweep(
                                stream,
                                stores.marks().current(stream),
                                Needle.IN_EVERYTHING,
                                true,
                                shift,
                                (traces, removal) -> shift.fenced(() -> {
                                    removal.run();
                                    stores.audit()
                                            .record(
                                                    Audit.SYSTEM,
                                                    "FILE_SCRUBBED",
                                                    "batch:" + batch.id(),
                                                    "Stream %s: %s erased before"
                                                            .formatted(
                                                                    stream,
                                                                    Counts.text(traces.fileRecords(), "record")));
                                })));
        stores.keptFiles().scrubbed(batch);
    }
}
