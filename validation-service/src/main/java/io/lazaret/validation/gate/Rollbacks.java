package io.lazaret.validation.gate;

import io.lazaret.platform.config.GateAction;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.contract.ContractHistory;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.gate.Trips;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Undoes a contract change that has made a gate trip. */
@Component
class Rollbacks {
    /** A version that has stood for longer is not to blame: rolling it back would let a supplier's bad records in. */
    private static final Duration PROBATION = Duration.ofHours(1);

    private final Contracts contracts;
    private final ContractHistory history;
    private final Trips trips;

    Rollbacks(Contracts contracts, ContractHistory history, Trips trips) {
        this.contracts = contracts;
        this.history = history;
        this.trips = trips;
    }

    @Transactional
    public void trip(String source, String gate, ShareGate.Breach breach, Instant now) {
        int version = breach.ruleVersion();
        String name = contracts.version(version).contract().name();
        boolean inForce = contracts.latest().chains().stream().anyMatch(chain -> chain.version() == version);
        if (version != 0 && !inForce) {
            // It has been replaced already, perhaps by this gate for another source that shares the contract.
            trips.trip(
                    source,
                    gate,
                    GateAction.ROLLBACK,
                    "%s; version %d of %s is no longer in force".formatted(breach.cause(), version, name));
            return;
        }
        boolean isNew = history.versions(name).stream()
                .anyMatch(
                        known -> known.version() == version && known.createdAt().isAfter(now.minus(PROBATION)));
        Optional<Integer> previous = history.predecessor(version).filter(older -> isNew);
        if (previous.isEmpty()) {
            trips.pause(source, gate, breach.cause() + ", and no contract change of the last hour is to blame");
            return;
        }
        String done = "%s, so contract %s went back from version %d to %d"
                .formatted(breach.cause(), name, version, previous.get());
        if (trips.trip(source, gate, GateAction.ROLLBACK, done)) {
            history.rollBack(
                    name, version, previous.get(), Audit.SYSTEM, "gate %s tripped for %s".formatted(gate, source));
        }
    }
}
