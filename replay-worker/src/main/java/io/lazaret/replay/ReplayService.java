package io.lazaret.replay;

import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.work.BackgroundWork;
import io.lazaret.platform.work.Worker;
import io.lazaret.replay.confirm.Confirmer;
import io.lazaret.replay.dispatch.Dispatcher;
import io.lazaret.replay.schema.ChangeDriver;
import io.lazaret.replay.send.Replayer;
import io.lazaret.store.job.ReplayJobs;
import io.lazaret.store.quarantine.Census;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** The threads of one replay worker. Any number of processes may run them, because all that they share is in the store. */
@Component
class ReplayService extends BackgroundWork {
    private static final Duration QUICK = Duration.ofMillis(250);
    private static final Duration SLOW = Duration.ofSeconds(1);
    private static final Duration COMPACTION = Duration.ofSeconds(10);

    private final Replayer replayer;
    private final Confirmer confirmer;
    private final Dispatcher dispatcher;
    private final ChangeDriver changes;
    private final ReplayJobs jobs;
    private final Census census;
    private final TransactionTemplate transaction;
    private final Duration renewal;

    ReplayService(
            Replayer replayer,
            Confirmer confirmer,
            Dispatcher dispatcher,
            ChangeDriver changes,
            ReplayJobs jobs,
            Census census,
            TransactionTemplate transaction,
            LazaretProperties properties) {
        this.replayer = replayer;
        this.confirmer = confirmer;
        this.dispatcher = dispatcher;
        this.changes = changes;
        this.jobs = jobs;
        this.census = census;
        this.transaction = transaction;
        this.renewal = properties.repairs().replayLease().dividedBy(3);
    }

    @Override
    protected List<Worker> startWorkers() {
        confirmer.resume();
        return List.of(
                whenIdleWait("replay.send", QUICK, this::replayAndAdvance),
                whenIdleWait("replay.confirm", QUICK, confirmer::confirmSome),
                whenIdleWait("replay.dispatch", SLOW, dispatcher::dispatchSome),
                whenIdleWait("replay.schema", QUICK.multipliedBy(2), changes::advanceSome),
                every("replay.lease", renewal, replayer::renewLease),
                every("replay.tally", COMPACTION, census::compact));
    }

    private boolean replayAndAdvance() {
        List<Long> unfinished = jobs.unfinished();
        boolean advanced = false;
        for (long id : unfinished) {
            advanced |= Boolean.TRUE.equals(transaction.execute(status -> jobs.advance(id)));
        }
        return !unfinished.isEmpty() && (replayer.replaySome() || advanced);
    }

    private static Worker whenIdleWait(String name, Duration pause, BooleanSupplier round) {
        return Worker.start(name, worker -> {
            if (!round.getAsBoolean()) {
                worker.sleep(pause);
            }
        });
    }

    private static Worker every(String name, Duration pause, Runnable round) {
        return Worker.start(name, worker -> {
            if (worker.sleep(pause)) {
                round.run();
            }
        });
    }
}
