package io.lazaret.store.quarantine;

import io.lazaret.core.event.Message;
import io.lazaret.core.rules.Stage;
import io.lazaret.store.schema.SchemaChange;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record on its way into quarantine.
 *
 * @param message a {@link Change} or a {@link RawEvent}; from a target, a {@link Change} or an {@link Event}
 * @param id a raw event's own id, where it has one that could be read
 * @param reasons at least one; their text quotes no value
 * @param target the target that refused it, at stage {@code APPLY}
 * @param lookups the values of the fields that the contract opens for lookup
 */
public record Withheld(
        Message message,
        @Nullable String id,
        Stage stage,
        List<Reason> reasons,
        String ruleVersion,
        String owner,
        @Nullable String target,
        Map<String, String> lookups) {

    /** The same record in the group of a schema change. */
    public Withheld waitingFor(SchemaChange change) {
        return new Withheld(message, id, stage, reasons, change.ruleVersion(), owner, target, lookups);
    }

    Withheld with(Message other) {
        return new Withheld(other, id, stage, reasons, ruleVersion, owner, target, lookups);
    }

    @Override
    public String toString() {
        return "Withheld at " + stage;
    }
}
