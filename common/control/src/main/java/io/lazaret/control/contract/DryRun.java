package io.lazaret.control.contract;

import io.lazaret.core.rules.CodeTally;
import java.util.List;

/**
 * What a contract would do to records that have come already.
 *
 * @param recent the newest records of the raw topics, against the contract in force
 * @param held the newest records in quarantine
 */
public record DryRun(String contract, Comparison recent, Comparison held) {
    /**
     * How the verdicts on some records would change.
     *
     * @param failing why records would newly fail
     * @param passing why those that would newly pass fail today
     */
    public record Comparison(
            long judged,
            long newlyFail,
            long newlyPass,
            long stillFail,
            List<CodeTally.Count> failing,
            List<CodeTally.Count> passing) {}
}
