package io.lazaret.platform.work;

import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that keeps one job going: it starts the job again whenever it returns, and after a pause when it fails. */
public final class Worker implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Worker.class);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);
    private static final Duration GRACE = Duration.ofSeconds(10);

    /** One round of work, short or long. It watches {@link #isStopping} and waits with {@link #sleep}. */
    public interface Job {
        void run(Worker worker) throws Exception;
    }

    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Thread thread;

    private Worker(String name, Job job, Consumer<String> onFailure) {
        thread = new Thread(() -> keepGoing(name, job, onFailure), name);
        thread.setDaemon(true);
    }

    public static Worker start(String name, Job job) {
        return start(name, job, cause -> {});
    }

    /** Tells {@code onFailure} each cause, in words that hold no payload. */
    public static Worker start(String name, Job job, Consumer<String> onFailure) {
        var worker = new Worker(name, job, onFailure);
        worker.thread.start();
        return worker;
    }

    /** Stops several at once, so that their waits overlap. */
    public static void closeAll(Collection<Worker> workers) {
        workers.forEach(Worker::requestStop);
        workers.forEach(Worker::close);
    }

    private void keepGoing(String name, Job job, Consumer<String> onFailure) {
        Duration pause = FIRST_PAUSE;
        String lastCause = "";
        while (!isStopping()) {
            long began = System.nanoTime();
            try {
                job.run(this);
                pause = FIRST_PAUSE;
                lastCause = "";
            } catch (Throwable e) {
                // An Error too: a thread that died of one would stop its job without a word.
                if (isStopping()) {
                    return;
                }
                String cause = Failures.describe(e);
                boolean ranAWhile = System.nanoTime() - began > 6 * LONGEST_PAUSE.toNanos();
                if (ranAWhile || !cause.equals(lastCause)) {
                    log.warn("{} will try again: {}", name, cause);
                    pause = FIRST_PAUSE;
                }
                lastCause = cause;
                report(name, cause, onFailure);
                sleep(pause);
                pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
            }
        }
    }

    private static void report(String name, String cause, Consumer<String> onFailure) {
        try {
            onFailure.accept(cause);
        } catch (RuntimeException e) {
            log.debug("{} could not record its failure: {}", name, Failures.describe(e));
        }
    }

    public boolean isStopping() {
        return stopping.getCount() == 0;
    }

    /** Waits, and says whether the job should go on. */
    public boolean sleep(Duration duration) {
        try {
            return !stopping.await(duration.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            requestStop();
            return false;
        }
    }

    public void requestStop() {
        stopping.countDown();
    }

    /** Lets the round in hand finish, and interrupts one that will not. */
    @Override
    public void close() {
        requestStop();
        try {
            thread.join(GRACE.toMillis());
            thread.interrupt();
            thread.join(LONGEST_PAUSE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
