package io.lazaret.control.intake;

import io.lazaret.control.gate.StatedReason;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.ForSource;
import io.lazaret.control.security.MayOperate;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.batch.Batches;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.judge.Judge;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import io.lazaret.store.position.ValidationProgress;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Pausing and resuming streams. Intake goes on during a pause, and its records wait in the raw topic. */
@Service
@MayOperate
public class StreamControls {
    private static final String OPERATOR = "operator";

    private final Contracts contracts;
    private final Obstacles obstacles;
    private final Batches batches;
    private final Audit audit;

    StreamControls(Contracts contracts, Obstacles obstacles, Batches batches, Audit audit) {
        this.batches = batches;
        this.contracts = contracts;
        this.obstacles = obstacles;
        this.audit = audit;
    }

    @ForSource(value = Right.OPERATE, named = "#stream")
    @Transactional
    public void pause(String stream, @Nullable String reason) {
        String stated = note("STREAM_PAUSED", stream, reason);
        obstacles.put(
                stream,
                OPERATOR,
                Obstacle.Kind.PAUSE,
                "Paused by %s: %s".formatted(Actor.current().name(), stated));
    }

    /** Ends an operator's pause. That of a gate ends with the gate's release. */
    @ForSource(value = Right.OPERATE, named = "#stream")
    @Transactional
    public void resume(String stream, @Nullable String reason) {
        note("STREAM_RESUMED", stream, reason);
        if (!obstacles.remove(stream, OPERATOR, Obstacle.Kind.PAUSE)) {
            throw LazaretException.conflict(
                    "NOT_PAUSED",
                    "No operator has paused %s, so nothing was changed. A gate's pause ends when the gate is released."
                            .formatted(stream));
        }
    }

    /**
     * Lets a halted stream go on. Files are kept, so what the raw topic has lost of them is published again. Other
     * records that Kafka has lost stay lost, which only a person can choose.
     */
    @ForSource(value = Right.OPERATE, named = "#stream")
    @Transactional
    public void acceptGap(String stream, @Nullable String reason) {
        note("GAP_ACCEPTED", stream, reason);
        if (obstacles.of(stream).stream().noneMatch(obstacle -> obstacle.kind() == Obstacle.Kind.HALT)) {
            throw LazaretException.conflict(
                    "NOT_HALTED", "The stream %s is not halted, so nothing was changed.".formatted(stream));
        }
        if (obstacles.has(stream, ValidationProgress.COMPONENT, Obstacle.Kind.HALT)) {
            batches.rewindFiles(stream);
        }
        obstacles.bridgeHalts(stream);
    }

    private String note(String action, String stream, @Nullable String reason) {
        Judge.chainOfStream(stream, contracts.latest());
        String stated = StatedReason.require(reason);
        audit.record(Actor.current().name(), action, "source:" + stream, stated);
        return stated;
    }
}
