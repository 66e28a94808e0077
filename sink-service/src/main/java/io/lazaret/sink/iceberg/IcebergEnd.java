package io.lazaret.sink.iceberg;

import io.lazaret.core.version.Version;
import io.lazaret.sink.reconcile.compare.Pulse;
import io.lazaret.sink.reconcile.compare.Subject;
import io.lazaret.sink.reconcile.compare.TargetEnd;
import io.lazaret.sink.reconcile.compare.TargetSide;
import io.lazaret.store.delivery.TargetProgress;
import java.util.Optional;

/** An Iceberg target, as a reconciliation reads it. */
record IcebergEnd(String target, Site site, TargetProgress progress, Pulse pulse) implements TargetEnd {
    /** The commit log is in the store, and its barrier is reported once every snapshot before it exists. */
    @Override
    public Optional<Version> completeThrough() {
        return progress.versionOf(target, site.source());
    }

    @Override
    public TargetSide side(Subject subject) {
        return new IcebergSide(new KeyReader(site, subject.shape().table(), pulse::check), subject);
    }

    @Override
    public void close() {}
}
