package io.lazaret.control.proof;

import io.lazaret.control.browse.RecordViews;
import io.lazaret.core.mask.Masks;
import io.lazaret.store.reconcile.Difference;
import io.lazaret.store.reconcile.Explanation;
import io.lazaret.store.reconcile.Findings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row that differs, with its key as the contract's masks show it. */
public record DifferenceView(
        long id,
        String table,
        String target,
        String key,
        Difference.Kind kind,
        Explanation explanation,
        List<String> columns,
        @Nullable Long recordId) {
    static DifferenceView of(Findings.Listed listed, Masks masks) {
        Difference difference = listed.difference();
        return new DifferenceView(
                listed.id(),
                listed.table().id(),
                listed.target(),
                RecordViews.masked(difference.key(), masks),
                difference.kind(),
                difference.explanation(),
                difference.columns(),
                difference.recordId());
    }
}
