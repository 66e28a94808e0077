package io.lazaret.capture.context;

import io.lazaret.store.alert.Alerts;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.lease.Leases;
import io.lazaret.store.obstacle.Obstacles;
import io.lazaret.store.schema.SchemaChanges;
import io.lazaret.store.schema.SchemaRegistry;
import io.lazaret.store.schema.SeenShapes;
import io.lazaret.store.source.SourceHalts;
import io.lazaret.store.source.SourceStates;
import io.lazaret.store.source.SourceTables;
import io.lazaret.store.source.WalUsages;
import io.lazaret.store.sync.Chunks;
import io.lazaret.store.sync.SyncJobs;
import io.lazaret.store.sync.TableSyncs;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionOperations;

/** The parts of the store that capture reads and writes. */
@Component
public record CaptureStores(
        SourceStates states,
        SourceTables tables,
        SourceHalts halts,
        WalUsages wal,
        SchemaRegistry schemas,
        SeenShapes shapes,
        SchemaChanges changes,
        SyncJobs jobs,
        TableSyncs syncs,
        Chunks chunks,
        Leases leases,
        Obstacles obstacles,
        Alerts alerts,
        Audit audit,
        TransactionOperations transaction) {}
