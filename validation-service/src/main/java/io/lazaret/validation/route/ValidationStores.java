package io.lazaret.validation.route;

import io.lazaret.store.batch.KeptFiles;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.count.ValidationCounts;
import io.lazaret.store.erasure.ErasureMarks;
import io.lazaret.store.gate.Trips;
import io.lazaret.store.judge.Judge;
import io.lazaret.store.obstacle.Obstacles;
import io.lazaret.store.position.StoreOffsets;
import io.lazaret.store.position.ValidationProgress;
import io.lazaret.store.quarantine.Quarantine;
import io.lazaret.store.schema.SchemaChanges;
import io.lazaret.store.shadow.Shadows;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** What every router needs, and all of them share. */
@Component
record ValidationStores(
        Judge judge,
        Contracts contracts,
        Claims claims,
        StoreOffsets offsets,
        ValidationProgress progress,
        Quarantine quarantine,
        SchemaChanges changes,
        Shadows shadows,
        ErasureMarks marks,
        KeptFiles files,
        ValidationCounts counts,
        Obstacles obstacles,
        Trips trips,
        Clock clock) {}
