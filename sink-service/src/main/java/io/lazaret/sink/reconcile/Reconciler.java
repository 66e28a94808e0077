package io.lazaret.sink.reconcile;

import io.lazaret.platform.config.ReconcileProperties;
import io.lazaret.platform.work.BackgroundWork;
import io.lazaret.platform.work.Failures;
import io.lazaret.platform.work.Worker;
import io.lazaret.sink.reconcile.compare.Pulse;
import io.lazaret.sink.reconcile.compare.Unsettled;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.lease.Lease;
import io.lazaret.store.reconcile.Reconciliation;
import io.lazaret.store.source.SourceState;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/**
 * Takes up the reconciliations that are asked for or due, and the periodic canaries. A source has one of them at a time,
 * under a lease. A reconciliation whose process ends is begun again by whoever gets the lease next.
 */
@Component
final class Reconciler extends BackgroundWork {
    static final String UNEXPLAINED_ALERT = "UNEXPLAINED_ROWS";
    static final String FAILED_ALERT = "RECONCILIATION_FAILED";

    private static final String CANARY_ALERT = "CANARY_LOST";
    private static final List<String> WORKERS = List.of("reconcile.1", "reconcile.2");
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
    private static final Duration LONGEST_BETWEEN_SCHEDULE_LOOKS = Duration.ofMinutes(1);

    private final ReconcileStores stores;
    private final ReconcileProperties settings;
    private final Set<String> inHand = ConcurrentHashMap.newKeySet();
    private final Map<String, Instant> lastScheduleLook = new ConcurrentHashMap<>();
    private final Map<String, Instant> lastCanary = new ConcurrentHashMap<>();

    Reconciler(ReconcileStores stores) {
        this.stores = stores;
        this.settings = stores.properties().reconcile();
    }

    @Override
    protected List<Worker> startWorkers() {
        return WORKERS.stream().map(name -> Worker.start(name, this::look)).toList();
    }

    private void look(Worker worker) {
        if (!worker.sleep(BETWEEN_LOOKS)) {
            return;
        }
        for (Reconciliation job : stores.runs().running()) {
            alone(job.source(), () -> isRunning(job), tenure -> reconcile(job, tenure, worker));
        }
        Duration scheduleLook = Collections.min(List.of(settings.every(), LONGEST_BETWEEN_SCHEDULE_LOOKS));
        for (String source : stores.properties().sources().keySet()) {
            if (isTime(lastScheduleLook, source, scheduleLook)) {
                alone(source, () -> stores.runs().isDue(source, settings.every()), tenure -> schedule(source, tenure));
            }
            if (isTime(lastCanary, source, settings.canaryEvery())) {
                alone(source, () -> isFlowing(source), tenure -> sendCanary(source, tenure, worker));
            }
        }
    }

    private boolean isRunning(Reconciliation job) {
        return stores.runs().get(job.id()).status() == Reconciliation.Status.RUNNING;
    }

    /** Says yes to one worker, once in each period after the start. */
    private boolean isTime(Map<String, Instant> last, String source, Duration period) {
        Instant now = stores.clock().instant();
        Instant then = last.computeIfAbsent(source, unused -> now);
        return !period.isZero() && now.isAfter(then.plus(period)) && last.replace(source, then, now);
    }

    /** Does nothing where another worker or replica has the source, or has done the work meanwhile. */
    private void alone(String source, BooleanSupplier isWanted, Consumer<Tenure> work) {
        if (!inHand.add(source)) {
            return;
        }
        try {
            Optional<Lease> lease =
                    isWanted.getAsBoolean() ? stores.leases().acquire("reconcile:" + source) : Optional.empty();
            if (lease.isPresent()) {
                try (var tenure = new Tenure(stores, lease.get(), isWanted)) {
                    if (isWanted.getAsBoolean()) {
                        work.accept(tenure);
                    }
                }
            }
        } catch (CancellationException e) {
            // It was cancelled, or this process stops or has lost the store. Whatever is still wanted is begun again.
        } finally {
            inHand.remove(source);
        }
    }

    private void schedule(String source, Tenure tenure) {
        tenure.write(() -> stores.runs().request(source, List.of(), Audit.SYSTEM));
    }

    private void reconcile(Reconciliation job, Tenure tenure, Worker worker) {
        tenure.write(() -> {
            stores.findings().forget(job.id());
            stores.runs().start(job.id());
        });
        travel(job.source(), tenure, worker, way -> new Run(job, way, tenure).toVerdict())
                .ifPresent(cause -> tenure.write(() -> {
                    if (stores.runs()
                            .fail(job.id(), cause + " Nothing is proved. Reconcile again once that is mended.")) {
                        stores.alerts()
                                .raise(
                                        job.source(),
                                        FAILED_ALERT,
                                        "Reconciliation %d failed. %s".formatted(job.id(), cause));
                    }
                }));
    }

    /** A source that is known to be held up has an alert or a status of its own. */
    private boolean isFlowing(String source) {
        return !stores.properties().targets().isEmpty()
                && stores.states()
                        .of(source)
                        .filter(state -> state.phase() == SourceState.Phase.STREAMING)
                        .isPresent()
                && stores.obstacles().of(source).isEmpty();
    }

    private void sendCanary(String source, Tenure tenure, Worker worker) {
        travel(source, tenure, worker, way -> stores.canaries().add(source, null, new CanaryFlight(way).fly()))
                .ifPresentOrElse(
                        cause -> stores.alerts().raise(source, CANARY_ALERT, cause),
                        () -> stores.alerts().clear(source, CANARY_ALERT));
    }

    /** Opens the source's ends for the work, and gives the cause if it fails. */
    private Optional<String> travel(String source, Tenure tenure, Worker worker, Consumer<Continuity> work) {
        var pulse = new Pulse(() -> tenure.isWanted() && !worker.isStopping(), settings.patience());
        try (var ends = new Ends(source, stores.properties(), stores.lakes(), pulse)) {
            work.accept(new Continuity(source, ends, stores, pulse));
            return Optional.empty();
        } catch (RuntimeException e) {
            pulse.check();
            return Optional.of(
                    e instanceof Unsettled unsettled
                            ? "The canary's table cannot be read. " + unsettled.reason()
                            : Failures.describe(e));
        }
    }
}
