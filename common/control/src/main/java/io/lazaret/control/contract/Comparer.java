package io.lazaret.control.contract;

import io.lazaret.core.rules.CodeTally;
import io.lazaret.core.rules.Verdict;
import io.lazaret.core.rules.Violation;
import java.util.List;

/** Counts how verdicts change. */
final class Comparer {
    private final CodeTally failing = new CodeTally();
    private final CodeTally passing = new CodeTally();
    private long judged;
    private long newlyFail;
    private long newlyPass;
    private long stillFail;

    static List<Violation> faults(Verdict verdict) {
        return verdict instanceof Verdict.Rejected rejected ? rejected.violations() : List.of();
    }

    void add(List<Violation> before, List<Violation> after, String where) {
        judged++;
        if (before.isEmpty() && !after.isEmpty()) {
            newlyFail++;
            failing.add(after, where);
        } else if (!before.isEmpty() && after.isEmpty()) {
            newlyPass++;
            passing.add(before, where);
        } else if (!before.isEmpty()) {
            stillFail++;
        }
    }

    DryRun.Comparison result() {
        return new DryRun.Comparison(judged, newlyFail, newlyPass, stillFail, failing.counts(), passing.counts());
    }
}
