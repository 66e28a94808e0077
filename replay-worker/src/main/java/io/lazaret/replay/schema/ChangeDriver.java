package io.lazaret.replay.schema;

import io.lazaret.store.schema.MigrationProgress;
import io.lazaret.store.schema.SchemaChange;
import io.lazaret.store.schema.SchemaChanges;
import io.lazaret.store.sync.Reloads;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Takes approved schema changes to their end, a step in each transaction. Any number of replicas may. */
@Component
public class ChangeDriver {
    private final SchemaChanges changes;
    private final MigrationProgress progress;
    private final GroupReplay group;
    private final Reloads reloads;
    private final TransactionTemplate transaction;

    ChangeDriver(
            SchemaChanges changes,
            MigrationProgress progress,
            GroupReplay group,
            Reloads reloads,
            TransactionTemplate transaction) {
        this.changes = changes;
        this.progress = progress;
        this.group = group;
        this.reloads = reloads;
        this.transaction = transaction;
    }

    /** Says whether any took a step. */
    public boolean advanceSome() {
        boolean advanced = false;
        for (SchemaChange change : changes.underWay()) {
            advanced |= Boolean.TRUE.equals(transaction.execute(status -> advance(changes.lock(change.id()))));
        }
        return advanced;
    }

    private boolean advance(SchemaChange change) {
        if (change.status() == SchemaChange.Status.DONE
                || !progress.waitsFor(change).isEmpty()) {
            return false;
        }
        if (change.status() == SchemaChange.Status.REPLAYING) {
            return replay(change);
        }
        if (change.status() == SchemaChange.Status.APPROVED
                && change.migration().isPresent()) {
            changes.beginMigration(change);
            return true;
        }
        changes.release(change);
        if (change.change().needsSync(change.requireApproval().decision())) {
            reloads.require(change.source(), change.change().after().table(), "schema change " + change.id());
        }
        return true;
    }

    private boolean replay(SchemaChange change) {
        if (group.replaySome(change)) {
            return true;
        }
        boolean arrived = group.hasArrived(change);
        if (arrived) {
            changes.finish(change);
        }
        return arrived;
    }
}
