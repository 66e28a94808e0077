package io.lazaret.system.bench;

import io.lazaret.standalone.embedded.EmbeddedKafka;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestKafka;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A Kafka broker as a process of its own. */
public final class Broker {
    private static final String READY = "listening on ";

    final Child process;
    final String address;

    /** Unless it is durable, it leaves flushing to the system, as Kafka does by default. */
    Broker(boolean durable) {
        process = new Child(Child.with(
                Child.java(Broker.class, "-Xmx512m", "-XX:+UseParallelGC"),
                Scratch.folder("broker").toString(),
                durable ? "1" : Long.toString(Long.MAX_VALUE)));
        process.awaitOutput(READY);
        address = process.output().split(READY, -1)[1].lines().findFirst().orElseThrow();
    }

    public static void main(String[] arguments) throws InterruptedException {
        var settings = new HashMap<>(TestKafka.OPEN);
        settings.putAll(Map.of(
                "log.flush.interval.messages", arguments[1],
                "auto.create.topics.enable", "true",
                "message.max.bytes", "8388608"));
        System.out.println(READY
                + new EmbeddedKafka(Path.of(arguments[0]), settings).start().address());
        Thread.currentThread().join();
    }
}
