package io.lazaret.system.bench;

import io.lazaret.standalone.embedded.EmbeddedKafka;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestKafka;
import java.nio.file.Path;
import java.util.HashMap;

/** The embedded broker, which flushes every write, as a process of its own. */
public final class Broker {
    private static final String READY = "listening on ";

    final Child process;
    final String address;

    Broker() {
        process = new Child(Child.with(
                Child.java(Broker.class, "-Xmx512m", "-XX:+UseParallelGC"),
                Scratch.folder("broker").toString()));
        process.awaitOutput(READY);
        address = process.output().split(READY, -1)[1].lines().findFirst().orElseThrow();
    }

    public static void main(String[] arguments) throws InterruptedException {
        var settings = new HashMap<>(TestKafka.OPEN);
        settings.put("auto.create.topics.enable", "true");
        System.out.println(READY
                + new EmbeddedKafka(Path.of(arguments[0]), settings).start().address());
        Thread.currentThread().join();
    }
}
