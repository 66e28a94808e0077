package io.lazaret.sink.apply;

import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.delivery.Receipts;
import io.lazaret.store.delivery.TargetCounts;
import io.lazaret.store.delivery.TargetProgress;
import io.lazaret.store.erasure.ErasureMarks;
import io.lazaret.store.erasure.ErasureOrders;
import io.lazaret.store.judge.Judge;
import io.lazaret.store.quarantine.Quarantine;
import io.lazaret.store.quarantine.RecordKeys;
import io.lazaret.store.schema.AlteredTables;
import io.lazaret.store.schema.MigrationProgress;
import io.lazaret.store.schema.SchemaChanges;
import io.lazaret.store.schema.SchemaRegistry;
import io.lazaret.store.sync.SyncArrivals;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.stereotype.Component;

/** The parts of the store that targets read and tell. */
@Component
public record SinkStores(
        LazaretProperties properties,
        MeterRegistry meters,
        SchemaRegistry schemas,
        SchemaChanges changes,
        MigrationProgress migrations,
        AlteredTables altered,
        RecordKeys keys,
        Judge judge,
        Contracts contracts,
        Quarantine quarantine,
        ErasureMarks marks,
        ErasureOrders erasures,
        Receipts receipts,
        SyncArrivals arrivals,
        TargetCounts counts,
        TargetProgress progress) {}
