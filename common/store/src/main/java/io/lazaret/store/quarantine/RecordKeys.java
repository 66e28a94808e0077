package io.lazaret.store.quarantine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Provenance;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.wire.Wire;
import io.lazaret.platform.crypto.KeyedHash;
import io.lazaret.platform.crypto.Keyring;
import java.util.Collections;
import org.springframework.stereotype.Component;

/** The keyed hashes by which the store knows keys and values without holding them. */
@Component
public final class RecordKeys {
    private final KeyedHash keys;
    private final KeyedHash lookups;
    private final KeyedHash payloads;

    RecordKeys(Keyring keyring) {
        keys = keyring.hash("record key 1");
        lookups = keyring.hash("record lookup 1");
        payloads = keyring.hash("record payload 1");
    }

    /** One row of a table, in held records and in receipts. */
    public byte[] of(String source, TableName table, Row key) {
        return keys.of(Wire.recordKey(source, table, key));
    }

    /** One event in receipts, by its batch and line, which outlive any patch. */
    public byte[] of(Event event) {
        return of(event.source(), event.provenance());
    }

    byte[] of(String stream, Provenance provenance) {
        return of(stream, TableName.ofStream(stream), values(provenance.recordId()));
    }

    /** Every held event of a stream with this id. */
    public Hash ofEventId(String stream, String id) {
        return new Hash(of(stream, TableName.ofStream(stream), values("id", id)));
    }

    /** An event id as the held record shows it, whatever its source. */
    public Hash lookupOf(String eventId) {
        return new Hash(lookups.of(eventId.getBytes(UTF_8)));
    }

    public Hash lookupOf(String source, TableName table, String field, String value) {
        return new Hash(lookups.of(Wire.recordKey(source, table, values(field, value))));
    }

    /** Equal for equal content, wherever and whenever it came. */
    public Hash contentOf(Message message) {
        if (message instanceof Event event) {
            return new Hash(payloads.of((event.eventVersion() + ":" + event.contentHash()).getBytes(UTF_8)));
        }
        if (message instanceof RawEvent raw) {
            // A fault belongs to one delivery: what was cut off, or the signature, may differ in the next.
            String context = raw.fault() != null ? raw.provenance().recordId() : String.valueOf(raw.csv());
            return new Hash(payloads.of(Bytes.concat((context.length() + ":" + context).getBytes(UTF_8), raw.bytes())));
        }
        var change = (Change) message;
        Row row = change.after();
        // Without a row there is nothing to call equal, so only a redelivery is.
        String content = row == null
                ? change.eventId()
                : values(row.names().toArray(String[]::new)).text() + row.text();
        return new Hash(payloads.of(content.getBytes(UTF_8)));
    }

    private static Row values(String... values) {
        return new Row(Collections.nCopies(values.length, ""), values);
    }
}
