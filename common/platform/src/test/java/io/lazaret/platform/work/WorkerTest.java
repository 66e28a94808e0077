package io.lazaret.platform.work;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class WorkerTest {
    @Test
    void aJobThatDiesOfAnErrorIsReportedAndStartedAgain() throws InterruptedException {
        var rounds = new CountDownLatch(2);
        var causes = new CopyOnWriteArrayList<String>();
        Worker.Job job = unused -> {
            rounds.countDown();
            throw new StackOverflowError("a value");
        };

        Worker worker = Worker.start("test", job, causes::add);
        boolean ranAgain = rounds.await(30, TimeUnit.SECONDS);
        worker.close();

        assertThat(ranAgain).isTrue();
        assertThat(causes.get(0)).startsWith("java.lang.StackOverflowError at ").doesNotContain("a value");
    }
}
