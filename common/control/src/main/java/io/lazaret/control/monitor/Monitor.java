package io.lazaret.control.monitor;

import io.lazaret.control.overview.Blocker;
import io.lazaret.control.overview.Blockers;
import io.lazaret.control.overview.Overview;
import io.lazaret.control.overview.Overviews;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.Role;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.platform.work.BackgroundWork;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.alert.Notices;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.lease.Lease;
import io.lazaret.store.lease.Leases;
import io.lazaret.store.monitor.Lags;
import io.lazaret.store.monitor.Processes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Component;

/**
 * Runs in every process, so that the death of any service is noticed. Each says that it is alive, and learns what
 * blocks. The one that holds the lease also keeps the history, the gauges and the alerts that follow from a state.
 */
@Component
public class Monitor extends BackgroundWork {
    private static final Logger log = LoggerFactory.getLogger(Monitor.class);
    private static final String LEASE = "monitor";
    private static final Duration BETWEEN_CLEANINGS = Duration.ofHours(1);

    /** The parts of the store that it writes. */
    @Component
    record Stores(Processes processes, Leases leases, Lags lags, Alerts alerts, Notices notices) {}

    private final Stores stores;
    private final OwnServices services;
    private final Topics topics;
    private final Blockers blockers;
    private final Overviews overviews;
    private final StateAlerts stateAlerts;
    private final StateGauges gauges;
    private final Duration interval;
    private volatile @Nullable Lease lease;
    private volatile @Nullable List<Blocker> blocking;
    private Instant nextCleaning = Instant.MIN;

    Monitor(
            Stores stores,
            OwnServices services,
            Topics topics,
            Blockers blockers,
            Overviews overviews,
            StateAlerts stateAlerts,
            StateGauges gauges,
            LazaretProperties properties) {
        this.stores = stores;
        this.services = services;
        this.topics = topics;
        this.blockers = blockers;
        this.overviews = overviews;
        this.stateAlerts = stateAlerts;
        this.gauges = gauges;
        this.interval = properties.alerts().checkEvery();
    }

    /** What blocked at the last look. Empty before the first, and after one that failed. */
    public Optional<List<Blocker>> blocking() {
        return Optional.ofNullable(blocking);
    }

    private void look(Worker self) throws InterruptedException {
        stores.processes().renew(services.names(), topics.areReachable());
        lease = stores.leases().acquire(LEASE).orElse(null);
        if (lease == null) {
            gauges.withdraw();
            blocking = blockers.find();
        } else {
            lead();
        }
        self.sleep(interval);
    }

    private void lead() {
        SecurityContextHolder.getContext()
                .setAuthentication(new Actor(Audit.SYSTEM, Set.of(Role.SUPPORT)).authentication());
        stores.lags().sample();
        Overview overview = overviews.now();
        blocking = overview.blockers();
        stateAlerts.follow(overview);
        gauges.show(overview);
        if (overview.at().isAfter(nextCleaning)) {
            clean();
            nextCleaning = overview.at().plus(BETWEEN_CLEANINGS);
        }
    }

    private void clean() {
        stores.lags().forgetOld();
        stores.alerts().forgetOld();
        int lost = stores.notices().expire();
        if (lost > 0) {
            log.warn("Gave up on {} notices that the webhook has not taken for three days", lost);
        }
    }

    /** Old figures must not pass for current ones. */
    private void forget() {
        blocking = null;
        gauges.withdraw();
    }

    @Override
    protected List<Worker> startWorkers() {
        stores.processes().enter(services.names());
        return List.of(Worker.start("monitor", this::look, cause -> forget()));
    }

    @Override
    protected void windUp() {
        // After a look that failed, the store would only keep the stop waiting.
        if (blocking != null) {
            stores.processes().leave();
            Optional.ofNullable(lease).ifPresent(stores.leases()::release);
        }
    }
}
