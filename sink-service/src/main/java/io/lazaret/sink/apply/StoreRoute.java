package io.lazaret.sink.apply;

import io.lazaret.core.erasure.Erased;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Row;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Stage;
import io.lazaret.core.schema.Migration;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.platform.config.DeleteMode;
import io.lazaret.store.delivery.TargetTally;
import io.lazaret.store.quarantine.Reason;
import io.lazaret.store.quarantine.Withheld;
import java.util.List;

/** One source and one target, as the configuration and the store have them. */
public record StoreRoute(String source, String target, SinkStores store, TargetMeters meters) implements Route {
    public StoreRoute(String source, String target, SinkStores store) {
        this(source, target, store, new TargetMeters(store.meters(), source, target));
    }

    @Override
    public void committed(TargetTally tally, long corrections) {
        meters.count(tally, corrections);
    }

    @Override
    public boolean carries(TableName table) {
        return store.properties().targetsOf(source, table).contains(target);
    }

    @Override
    public DeleteMode deletes(TableName table) {
        return store.properties().source(source).deletesOf(table);
    }

    @Override
    public TableSchema shape(TableName table, int version) {
        return store.schemas().get(source, table, version);
    }

    @Override
    public RuleChain rules(int version) {
        return store.contracts().version(version);
    }

    @Override
    public List<Migration> migrations(TableName table) {
        return store.changes().migrations(source, List.of()).stream()
                .filter(change -> change.table().equals(table))
                .map(change -> change.migration().orElseThrow())
                .toList();
    }

    @Override
    public byte[] keyHash(TableName table, Row key) {
        return store.keys().of(source, table, key);
    }

    @Override
    public byte[] keyHash(Event event) {
        return store.keys().of(event);
    }

    @Override
    public Erased erased() {
        return store.marks().current(source);
    }

    @Override
    public void quarantine(List<Refusal> refusals) {
        store.quarantine().hold(refusals.stream().map(this::withheld).toList());
    }

    private Withheld withheld(Refusal refusal) {
        RuleChain chain = store.judge().chainOf(refusal.message());
        return new Withheld(
                refusal.message(),
                null,
                Stage.APPLY,
                List.of(new Reason(refusal.code(), null, refusal.reason())),
                Integer.toString(chain.version()),
                chain.owner(source),
                target,
                store.judge().lookups(refusal.message(), chain));
    }

    public boolean hasDelivered() {
        return store.counts().hasAny(source, target);
    }

    void tell(Report report) {
        if (!report.receipts().isEmpty()) {
            store.receipts().record(report.receipts());
        }
        report.totals().forEach((scope, total) -> store.counts().record(target, source, scope, total));
        if (report.complete() != null) {
            store.progress().record(target, report.complete());
        }
        report.arrivedSyncs().forEach(sync -> store.arrivals().record(sync, target));
    }
}
