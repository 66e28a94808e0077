package io.lazaret.store.sync;

import io.lazaret.core.schema.TableName;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.source.SourceTables;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Asks for the whole sync without which a table would stay wrong after something was done to it in a target. */
@Component
public class Reloads {
    private final SourceTables tables;
    private final SyncJobs jobs;
    private final TableSyncs syncs;

    Reloads(SourceTables tables, SyncJobs jobs, TableSyncs syncs) {
        this.tables = tables;
        this.jobs = jobs;
        this.syncs = syncs;
    }

    /** A table that is not captured just now needs none: it is loaded afresh if it ever is again. */
    @Transactional
    public void require(String source, TableName table, String reason) {
        if (tables.of(source).stream().anyMatch(known -> known.name().equals(table) && known.isCaptured())) {
            long job = syncs.unsentJobOf(source, table).orElseGet(() -> jobs.open(source, Audit.SYSTEM, reason));
            syncs.require(job, source, table, new SyncScope.Whole());
        }
    }
}
