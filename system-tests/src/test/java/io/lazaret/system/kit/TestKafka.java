package io.lazaret.system.kit;

import io.lazaret.standalone.embedded.EmbeddedKafka;
import io.lazaret.standalone.run.Starting;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The broker that all tests share. Each Lazaret has its own name, and so its own topics. */
public final class TestKafka {
    /** Lets clients in without a login, so that tests and other programs need only the address. */
    public static final Map<String, String> OPEN =
            Map.of("listener.security.protocol.map", "CLIENT:PLAINTEXT,CONTROLLER:SASL_PLAINTEXT");

    private static Supplier<String> address;

    private TestKafka() {}

    /** Begins the start without waiting for it. */
    static synchronized void warmUp() {
        if (address != null) {
            return;
        }
        if (Containers.KAFKA != null) {
            String container = Containers.kafka();
            address = () -> container;
        } else {
            var settings = new HashMap<>(OPEN);
            settings.put("log.flush.interval.messages", "1000000000");
            var broker = new EmbeddedKafka(Scratch.folder("kafka"), settings);
            var starting = Scratch.closeAtExit(Starting.inBackground("kafka", broker::start));
            address = () -> starting.await().address();
        }
    }

    public static synchronized String address() {
        warmUp();
        return address.get();
    }
}
