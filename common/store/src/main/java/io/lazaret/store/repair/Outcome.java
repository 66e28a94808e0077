package io.lazaret.store.repair;

import io.lazaret.store.quarantine.HeldRecord;
import org.jspecify.annotations.Nullable;

/**
 * What a remedy makes of one record.
 *
 * @param remark what still fails, or why it is left out
 * @param output the patched document, as JSON
 */
@SuppressWarnings("ArrayRecordComponent") // It is written once and never compared.
public record Outcome(
        HeldRecord record,
        Forecast forecast,
        @Nullable String remark,
        @Nullable String ruleVersion,
        byte @Nullable [] output) {}
