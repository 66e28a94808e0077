package io.lazaret.control.browse;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import io.lazaret.core.event.Row;
import io.lazaret.core.mask.Masks;
import io.lazaret.core.patch.Patch;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.value.Pointers;
import io.lazaret.store.quarantine.Cause;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.store.quarantine.Reason;
import io.lazaret.store.repair.Mender;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Turns held records into what people may see. Masks come from the contracts in force now. */
@Component
public class RecordViews {
    private static final int LONGEST_KEY_PART = 200;

    private final Payloads payloads;
    private final Mender mender;

    RecordViews(Payloads payloads, Mender mender) {
        this.payloads = payloads;
        this.mender = mender;
    }

    public List<RecordView> of(List<HeldRecord> records) {
        Map<Long, Payloads.Label> labels = payloads.labels(records);
        return records.stream()
                .map(record -> of(record, requireNonNull(labels.get(record.id()))))
                .toList();
    }

    /** What a patch changed in a record, as far as the masks show it. */
    public List<FieldChange> changes(HeldRecord record, Patch patch, JsonNode repaired) {
        return FieldChange.between(
                mender.document(payloads.message(record)),
                repaired,
                patch,
                mender.chainOf(record.cause()).masks());
    }

    private RecordView of(HeldRecord record, Payloads.Label label) {
        Cause cause = record.cause();
        RuleChain chain = mender.chainOf(cause);
        Row key = label.key();
        String idField = chain.contract().idField();
        String shownKey = null;
        String eventId = record.eventId();
        if (key != null && record.isRow()) {
            shownKey = masked(key, chain.masks());
        } else if (key != null && idField != null) {
            shownKey = chain.masks().mask(idField, requireNonNull(key.value(0)));
            eventId = chain.masks().isOpen(Pointers.child("", idField)) ? shownKey : eventId;
        }
        return new RecordView(
                record.id(),
                eventId,
                cause.source(),
                cause.table().id(),
                shownKey,
                record.status(),
                cause.stage(),
                cause.target(),
                label.reasons().stream().map(Reason::code).distinct().toList(),
                label.reasons(),
                cause.ruleVersion(),
                label.schemaVersion(),
                record.group().owner(),
                record.group().id(),
                label.sourceBatch(),
                label.rawUri(),
                record.payloadHash().toString(),
                record.attempts(),
                record.repairId(),
                record.remark(),
                record.firstSeenAt(),
                record.changedAt());
    }

    public static String masked(Row key, Masks masks) {
        var text = new StringJoiner(", ");
        for (int i = 0; i < key.size(); i++) {
            String value = key.value(i);
            text.add(
                    value == null
                            ? "NULL"
                            : Ascii.truncate(masks.mask(key.names().get(i), value), LONGEST_KEY_PART, "…"));
        }
        return text.toString();
    }
}
