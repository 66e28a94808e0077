package io.lazaret.store.quarantine;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Provenance;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.store.schema.SchemaChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A withheld record, with all that the store files it under.
 *
 * @param key what a person knows it by: a table's key, or an event's id where it has one
 * @param version for an event, only its revision
 */
record Arrival(
        Withheld withheld,
        TableName table,
        String eventId,
        @Nullable Row key,
        Version version,
        Hash keyHash,
        Hash payloadHash,
        Hash receiptKey,
        @Nullable Integer schemaVersion,
        @Nullable Provenance provenance) {

    private static final List<String> EVENT_KEY = List.of("event_id");

    static Arrival of(Withheld withheld, RecordKeys keys) {
        Message message = withheld.message();
        Hash content = keys.contentOf(message);
        if (message instanceof Change change) {
            var keyHash = new Hash(keys.of(change.source(), change.table(), change.key()));
            return new Arrival(
                    withheld,
                    change.table(),
                    change.eventId(),
                    change.key(),
                    change.version(),
                    keyHash,
                    content,
                    keyHash,
                    change.schemaVersion(),
                    null);
        }
        if (message instanceof Event event) {
            return new Arrival(
                    withheld,
                    event.table(),
                    event.provenance().recordId(),
                    keyOf(event.eventId()),
                    Version.ORIGIN.withRevision(event.revision()),
                    keys.ofEventId(event.source(), event.eventId()),
                    content,
                    new Hash(keys.of(event)),
                    event.schemaVersion(),
                    event.provenance());
        }
        var raw = (RawEvent) message;
        String recordId = raw.provenance().recordId();
        String id = withheld.id();
        return new Arrival(
                withheld,
                raw.table(),
                recordId,
                id == null ? null : keyOf(id),
                Version.ORIGIN,
                keys.ofEventId(raw.source(), id == null ? recordId : id),
                content,
                new Hash(keys.of(raw.source(), raw.provenance())),
                null,
                raw.provenance());
    }

    private static Row keyOf(String eventId) {
        return new Row(EVENT_KEY, new String[] {eventId});
    }

    boolean isRow() {
        return withheld.message() instanceof Change;
    }

    @Nullable
    Long schemaChange() {
        return SchemaChange.idIn(withheld.ruleVersion());
    }

    Cause cause() {
        return new Cause(
                withheld.message().source(),
                table,
                withheld.stage(),
                withheld.target(),
                withheld.reasons().stream()
                        .map(Reason::code)
                        .distinct()
                        .sorted()
                        .toList(),
                withheld.ruleVersion());
    }
}
