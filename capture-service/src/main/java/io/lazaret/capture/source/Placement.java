package io.lazaret.capture.source;

import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.work.Instance;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.lease.Lease;
import io.lazaret.store.lease.Leases;
import io.lazaret.store.source.SourceStates;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.springframework.stereotype.Component;

/**
 * Deals the sources out to the capture replicas that are alive, in the order of both. That only says who should ask for
 * a source's lease; the lease alone says who has it.
 */
@Component
final class Placement {
    private static final String PRESENCE = "capture-replica.";
    private static final Duration ROUND = Duration.ofSeconds(1);

    /** Replicas disagree while their configurations do, and then anyone takes a source that has been left this long. */
    private static final Duration LONGEST_VACANCY = Duration.ofSeconds(5);

    private final List<String> sources;
    private final Leases leases;
    private final String self;
    private final Map<String, Long> vacantSinceNanos = new ConcurrentHashMap<>();
    private volatile List<String> replicas = List.of();

    Placement(LazaretProperties properties, Leases leases, Instance instance) {
        this.sources = properties.sources().keySet().stream().sorted().toList();
        this.leases = leases;
        this.self = PRESENCE + instance.id();
    }

    /** Keeps this replica on the list until the worker stops. One that dies drops off it as its sources' leases end. */
    void attend(Worker worker) {
        leases.forgetExpiredUnder(PRESENCE);
        Lease presence = leases.acquire(self).orElseThrow();
        do {
            leases.renew(presence);
            replicas = leases.heldUnder(PRESENCE);
        } while (worker.sleep(ROUND));
        leases.release(presence);
    }

    void awaitReplicas(Worker worker) {
        while (replicas.isEmpty() && !worker.isStopping()) {
            worker.sleep(Duration.ofMillis(10));
        }
    }

    boolean shouldTake(String source) {
        if (isOwn(source, replicas) || leases.isHeld(SourceStates.leaseOf(source))) {
            vacantSinceNanos.remove(source);
            return isOwn(source, replicas);
        }
        long now = System.nanoTime();
        long since = vacantSinceNanos.computeIfAbsent(source, unused -> now);
        return now - since > LONGEST_VACANCY.toNanos() && vacantSinceNanos.remove(source, since);
    }

    /** True once replicas have come or gone, and this source has become another's. */
    BooleanSupplier watchForHandover(String source) {
        List<String> before = replicas;
        return () -> !replicas.equals(before) && !isOwn(source, replicas);
    }

    private boolean isOwn(String source, List<String> among) {
        return !among.isEmpty()
                && among.get(sources.indexOf(source) % among.size()).equals(self);
    }
}
