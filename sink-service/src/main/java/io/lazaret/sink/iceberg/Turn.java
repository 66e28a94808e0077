package io.lazaret.sink.iceberg;

import com.google.common.collect.Lists;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.sink.apply.FactTable;
import io.lazaret.sink.apply.PartitionMark;
import io.lazaret.sink.apply.Route;
import io.lazaret.sink.apply.TargetTable;
import io.lazaret.sink.apply.TargetTransaction;
import io.lazaret.store.delivery.Receipt;
import io.lazaret.store.delivery.TargetCounts;
import io.lazaret.store.delivery.TargetTally;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/** The time in which one replica alone writes a source's tables. Its batches are committed together, or not at all. */
record Turn(Route route, CommitLog log, Tables tables, Clock clock) implements TargetTransaction {
    private static final int RECEIPTS_IN_A_STATEMENT = 10_000;

    KeyLedger ledger() {
        return new KeyLedger(tables, clock);
    }

    Outbox outbox() {
        return new Outbox(log, route);
    }

    @Override
    public Map<Integer, PartitionMark> marks() {
        return log.marks();
    }

    @Override
    public void mark(int partition, PartitionMark mark) {
        log.mark(partition, mark);
    }

    @Override
    public TargetTable table(TableSchema shape, boolean alone) {
        return new IcebergTable(this, shape);
    }

    @Override
    public FactTable facts(TableSchema shape) {
        return new IcebergFacts(tables, log, shape);
    }

    /** Tables refuse before they change anything. */
    @Override
    public void attempt(Runnable writes) {
        writes.run();
    }

    @Override
    public void receipt(List<Receipt> receipts) {
        outbox().receipt(receipts);
    }

    void receiptDeletions(TableName table, List<byte[]> keyHashes, Version version) {
        for (List<byte[]> part : Lists.partition(keyHashes, RECEIPTS_IN_A_STATEMENT)) {
            receipt(part.stream()
                    .map(hash -> new Receipt(route.target(), route.source(), table, hash, version, true))
                    .toList());
        }
    }

    @Override
    public void count(TargetCounts.Scope scope, TargetTally tally) {
        outbox().count(scope, tally);
    }

    /** The batch waits for the end of the turn. */
    @Override
    public void commit() {}
}
