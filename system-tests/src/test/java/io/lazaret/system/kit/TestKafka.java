package io.lazaret.system.kit;

import static java.util.Objects.requireNonNull;

import io.lazaret.standalone.embedded.EmbeddedKafka;
import io.lazaret.standalone.run.Starting;
import java.util.Map;

/** The broker that all tests share. Each Lazaret has its own name, and so its own topics. */
public final class TestKafka {
    private static final EmbeddedKafka BROKER =
            new EmbeddedKafka(Scratch.folder("kafka"), Map.of("log.flush.interval.messages", "1000000000"));
    private static final Starting<EmbeddedKafka> STARTING =
            Scratch.closeAtExit(Starting.inBackground("kafka", BROKER::start));

    private TestKafka() {}

    /** Begins the start without waiting for it. */
    static void warmUp() {
        requireNonNull(STARTING);
    }

    public static String address() {
        return STARTING.await().address();
    }
}
