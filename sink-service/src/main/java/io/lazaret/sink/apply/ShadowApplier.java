package io.lazaret.sink.apply;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Row;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Verdict;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.config.DeleteMode;
import io.lazaret.store.shadow.Shadow;
import java.util.List;
import java.util.function.Predicate;

/**
 * Gives a table's shadow the same share of a batch, in the same transaction, so that the two are always at the same
 * point. What the shadow does not take leaves a hold there and nothing else: no count, receipt or record.
 */
record ShadowApplier(Route route, TargetTransaction transaction, TableName name) {

    /** Whether the rules in force withhold it, and validation has sent it for this target's shadow alone. */
    static boolean isForShadow(Route route, Change change) {
        return Shadow.addressIn(route.target()).equals(change.onlyTarget());
    }

    List<Arrival> forLiveTable(List<Arrival> arrivals) {
        return withholding(arrivals, change -> isForShadow(route, change));
    }

    void apply(TargetTable live, List<Arrival> arrivals, int partitions) {
        TargetShadow shadow = live.shadow().orElse(null);
        if (shadow == null) {
            return;
        }
        List<Arrival> carried = Lineage.carry(route, name, live.migrated(), arrivals, leftBehind -> {});
        if (carried.isEmpty()) {
            return;
        }
        Integer version = shadow.ruleVersion();
        List<Arrival> judged =
                version == null ? forLiveTable(carried) : withholding(carried, failing(route.rules(version)));
        new TableApplier(route, transaction, new Effects(), name, judged, shadow::open, DeleteMode.HARD)
                .apply(partitions);
    }

    private Predicate<Change> failing(RuleChain rules) {
        return change -> {
            Row row = change.after();
            return row != null
                    && rules.judge(
                                    row,
                                    route.shape(name, change.schemaVersion()),
                                    change.origin().capturedAt())
                            instanceof Verdict.Rejected;
        };
    }

    private static List<Arrival> withholding(List<Arrival> arrivals, Predicate<Change> withheld) {
        return arrivals.stream()
                .map(arrival -> arrival.message() instanceof Change change && withheld.test(change)
                        ? arrival.withheld()
                        : arrival)
                .toList();
    }
}
