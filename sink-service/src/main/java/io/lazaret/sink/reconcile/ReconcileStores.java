package io.lazaret.sink.reconcile;

import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.sink.iceberg.Lakes;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.erasure.ErasureMarks;
import io.lazaret.store.lease.Leases;
import io.lazaret.store.obstacle.Obstacles;
import io.lazaret.store.position.ValidationProgress;
import io.lazaret.store.reconcile.Canaries;
import io.lazaret.store.reconcile.Findings;
import io.lazaret.store.reconcile.ReconciliationRuns;
import io.lazaret.store.schema.SchemaChanges;
import io.lazaret.store.schema.SchemaRegistry;
import io.lazaret.store.source.SourceStates;
import io.lazaret.store.source.SourceTables;
import io.lazaret.store.sync.TableSyncs;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** What a reconciliation reads and writes in the store. */
@Component
record ReconcileStores(
        LazaretProperties properties,
        ReconciliationRuns runs,
        Findings findings,
        Canaries canaries,
        SourceStates states,
        SourceTables tables,
        TableSyncs syncs,
        SchemaRegistry schemas,
        SchemaChanges changes,
        Contracts contracts,
        ValidationProgress validation,
        Obstacles obstacles,
        Explainer explainer,
        ErasureMarks marks,
        Leases leases,
        Alerts alerts,
        Lakes lakes,
        Clock clock) {}
