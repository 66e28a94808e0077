package io.lazaret.store.judge;

import io.lazaret.core.event.Message;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Verdict;
import io.lazaret.core.rules.Violation;
import java.util.List;

/** What the whole chain made of a message. */
public sealed interface Judgement {
    /** The rules that judged it. */
    RuleChain chain();

    /** The message for the valid topic: a {@link Change} or an {@link Event}. */
    record Passed(RuleChain chain, Message message, List<Violation> warnings) implements Judgement {}

    record Failed(RuleChain chain, Verdict.Rejected verdict) implements Judgement {}
}
