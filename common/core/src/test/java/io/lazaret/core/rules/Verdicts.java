package io.lazaret.core.rules;

import static java.util.stream.Collectors.joining;

import io.lazaret.core.contract.ContractParser;
import io.lazaret.core.value.JsonValues;
import java.time.Instant;

/** Puts contracts and verdicts in few words, for tables of cases. */
final class Verdicts {
    static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");

    private Verdicts() {}

    static RuleChain chain(String yaml) {
        return new RuleChain(ContractParser.parse("test.yaml", yaml), 1);
    }

    static Verdict judge(RuleChain chain, String json, Typing typing) {
        return chain.judge(JsonValues.tree(JsonValues.parse(json)), typing, NOW);
    }

    static String words(Verdict verdict) {
        return verdict instanceof Verdict.Rejected rejected
                ? rejected.violations().stream().map(Violation::message).collect(joining("; "))
                : "passes";
    }

    static String codes(Verdict verdict) {
        if (verdict instanceof Verdict.Rejected rejected) {
            return rejected.action() + " " + rejected.stage() + " " + rejected.codes();
        }
        return "passes "
                + ((Verdict.Accepted) verdict)
                        .warnings().stream().map(Violation::code).toList();
    }
}
