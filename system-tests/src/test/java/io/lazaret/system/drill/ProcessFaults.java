package io.lazaret.system.drill;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.standalone.run.Service;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** What befalls Lazaret's own processes. */
final class ProcessFaults {
    private static final Duration LONGEST_MOVE = Duration.ofSeconds(30);
    private static final Duration LONGEST_SHUTDOWN = Duration.ofSeconds(15);

    private ProcessFaults() {}

    static String kill(Scene scene, Service service) {
        List<Replica> running = scene.site().replicasOf(service);
        Replica victim = scene.anyOf(running.isEmpty() ? scene.site().replicas() : running);
        victim.kill();
        victim.start();
        return "%s was killed and started again.".formatted(victim);
    }

    static String killAt(Scene scene, Brink brink) throws SQLException {
        Replica victim = brink.strike(scene.site(), Replica::kill);
        victim.start();
        return "%s was killed %s.".formatted(victim, brink);
    }

    static String loseCapture(Scene scene) {
        Site site = scene.site();
        Site.await("each capture replica to have a source")
                .until(() -> site.slotReaders().stream().distinct().count() == 2);
        Replica victim = scene.anyOf(site.replicasOf(Service.CAPTURE));
        victim.kill();
        Duration move = Site.time(() -> Site.await("the other replica to read both slots")
                .until(() -> site.slotReaders().stream()
                                .filter(reader -> !reader.equals(victim.applicationName()))
                                .count()
                        == Site.SOURCES.size()));
        assertThat(move).as("the time in which a dead replica's source moves").isLessThan(LONGEST_MOVE);
        site.awaitBeacons(Site.SOURCES);
        victim.start();
        return "%s was killed, and its source had moved after %d s.".formatted(victim, move.toSeconds());
    }

    /** The victim keeps its connections, and so its locks and its slot. */
    static String freezeAt(Scene scene, Brink brink) throws SQLException {
        Replica victim = brink.strike(scene.site(), replica -> replica.signal("STOP"));
        Duration stall = Site.time(() -> scene.site().awaitBeacons(Site.SOURCES));
        victim.signal("CONT");
        return "%s was frozen %s, and woke when its work had passed on, after %d s."
                .formatted(victim, brink, stall.toSeconds());
    }

    /** One replica of every service at a time. Changes must flow while it is away. */
    static String rollingRestart(Scene scene) {
        Duration longest = Duration.ZERO;
        for (List<Replica> half : scene.site().halves()) {
            Duration stall = Site.time(() -> {
                assertThat(Site.time(() -> half.parallelStream().forEach(Replica::stop)))
                        .as("a shutdown")
                        .isLessThan(LONGEST_SHUTDOWN);
                scene.site().awaitBeacons(Site.SOURCES);
            });
            longest = stall.compareTo(longest) > 0 ? stall : longest;
            half.forEach(Replica::start);
            half.forEach(Replica::awaitReady);
        }
        return "Every process was stopped and started. Changes flowed again at most %d s after a SIGTERM."
                .formatted(longest.toSeconds());
    }
}
