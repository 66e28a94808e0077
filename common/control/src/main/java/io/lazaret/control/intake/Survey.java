package io.lazaret.control.intake;

import com.google.common.hash.HashFunction;
import io.lazaret.core.contract.Action;
import io.lazaret.core.contract.Contract;
import io.lazaret.core.contract.Field;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.intake.RawEvents;
import io.lazaret.core.intake.RecordReader;
import io.lazaret.core.intake.Sketch;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Verdict;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one reading of a whole file finds, before any of it is published.
 *
 * @param sketch only where the stream has no id field by which to know a record again
 */
record Survey(long records, List<String> notices, @Nullable Sketch sketch) {
    static final Survey NONE = new Survey(0, List.of(), null);

    /** A rule with the action {@code fail} is run here already, since afterwards the batch could not fail whole. */
    static Survey of(RecordReader reader, RuleChain chain, HashFunction recordHash, Instant receivedAt)
            throws IOException {
        Contract contract = chain.contract();
        boolean mayFail = contract.rules().stream().anyMatch(rule -> rule.action() == Action.FAIL)
                || contract.fields().stream().anyMatch(Survey::mayFail);
        Sketch sketch = contract.idField() == null ? new Sketch() : null;
        long records = 0;
        for (RecordReader.FileRecord record = reader.next(); record != null; record = reader.next()) {
            records++;
            if (sketch != null) {
                sketch.add(recordHash.hashBytes(record.bytes()).asLong());
            }
            if (mayFail
                    && RawEvents.judge(chain, record.toEvent(contract.name(), "", "", null, receivedAt))
                            instanceof Verdict.Rejected rejected
                    && rejected.action() == Action.FAIL) {
                throw LazaretException.invalid(
                        "RULE_FAILED",
                        "Line %d fails with %s, for which the contract fails the whole batch. None of its records was taken. Mend the file and send it again."
                                .formatted(record.line(), String.join(", ", rejected.codes())));
            }
        }
        return new Survey(records, reader.notices(), sketch);
    }

    private static boolean mayFail(Field field) {
        return field.action() == Action.FAIL
                || Stream.concat(field.fields().stream(), Stream.ofNullable(field.items()))
                        .anyMatch(Survey::mayFail);
    }

    Survey withNotice(String notice) {
        return new Survey(
                records, Stream.concat(notices.stream(), Stream.of(notice)).toList(), sketch);
    }
}
