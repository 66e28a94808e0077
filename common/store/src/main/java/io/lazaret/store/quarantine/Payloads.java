package io.lazaret.store.quarantine;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Provenance;
import io.lazaret.core.event.RawUri;
import io.lazaret.core.event.Row;
import io.lazaret.core.wire.MessageReader;
import io.lazaret.core.wire.MessageWriter;
import io.lazaret.core.wire.Wire;
import io.lazaret.platform.crypto.Keyring;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.json.JsonMapper;

/** The sealed evidence of held records. Each ciphertext is bound to its record, and opens for no other. */
@Repository
public class Payloads {
    private static final int CHUNK_RECORDS = 2_000;
    private static final int CHUNK_BYTES = 8 << 20;
    private static final JsonMapper JSON = new JsonMapper();

    /**
     * What is known of a record without opening its payload.
     *
     * @param key a table's key, or an event's id where it has one
     */
    public record Label(
            @Nullable Row key,
            List<Reason> reasons,
            @Nullable Integer schemaVersion,
            @Nullable String sourceBatch,
            @Nullable String rawUri) {}

    private final JdbcClient jdbc;
    private final Keyring keyring;
    private final KeptOut keptOut;

    Payloads(JdbcClient jdbc, Keyring keyring, KeptOut keptOut) {
        this.keptOut = keptOut;
        this.jdbc = jdbc;
        this.keyring = keyring;
    }

    /** Splits records into runs whose payloads fit in memory together. */
    public static List<List<HeldRecord>> chunks(List<HeldRecord> records) {
        var chunks = new ArrayList<List<HeldRecord>>();
        int start = 0;
        long bytes = 0;
        for (int i = 0; i < records.size(); i++) {
            bytes += records.get(i).payloadBytes();
            if (bytes >= CHUNK_BYTES || i + 1 - start == CHUNK_RECORDS || i + 1 == records.size()) {
                chunks.add(records.subList(start, i + 1));
                start = i + 1;
                bytes = 0;
            }
        }
        return chunks;
    }

    /** Each record's newest message, still sealed, so that one that does not open stops no other. */
    public Map<Long, Supplier<Message>> messages(Collection<HeldRecord> records) {
        var reader = new MessageReader();
        var messages = new HashMap<Long, Supplier<Message>>();
        jdbc.sql("select record_id, coalesce(sealed_repeat, sealed_message) from held_payload where record_id = any(?)")
                .param(HeldRecords.ids(records))
                .query(row -> {
                    long id = row.getLong(1);
                    byte[] sealed = row.getBytes(2);
                    messages.put(id, () -> open(id, sealed, reader));
                });
        return messages;
    }

    public Message message(HeldRecord record) {
        return requireNonNull(messages(List.of(record)).get(record.id())).get();
    }

    private Message open(long id, byte[] sealed, MessageReader reader) {
        if (sealed.length == 0) {
            throw LazaretException.notFound("RECORD_ERASED", "Record %d has been erased.".formatted(id));
        }
        return reader.read(keyring.open(sealed, messageIdentity(id)));
    }

    /** Each record's first message, and its newest if the source has repeated the row. An erased record has none. */
    public Map<Long, List<Message>> firstAndRepeat(Collection<HeldRecord> records) {
        var reader = new MessageReader();
        var messages = new HashMap<Long, List<Message>>();
        jdbc.sql(
                        "select record_id, sealed_message, sealed_repeat from held_payload where record_id = any(?) and sealed_message <> ''")
                .param(HeldRecords.ids(records))
                .query(row -> {
                    long id = row.getLong(1);
                    messages.put(
                            id,
                            Stream.of(row.getBytes(2), row.getBytes(3))
                                    .filter(Objects::nonNull)
                                    .map(bytes -> open(id, bytes, reader))
                                    .toList());
                });
        return messages;
    }

    /** For erasure alone. It takes what is left of {@link #firstAndRepeat}. */
    public void replace(long id, List<Message> messages) {
        List<byte[]> parts = messages.stream()
                .map(message -> keyring.seal(Wire.encode(message), messageIdentity(id)))
                .toList();
        jdbc.sql(
                        "update held_payload set sealed_message = ?, sealed_repeat = coalesce(?::bytea, sealed_repeat) where record_id = ? and sealed_message <> ''")
                .param(parts.get(0))
                .param(parts.size() > 1 ? parts.get(1) : null)
                .param(id)
                .update();
    }

    public Map<Long, Label> labels(Collection<HeldRecord> records) {
        var labels = new HashMap<Long, Label>();
        jdbc.sql(
                        "select record_id, sealed_key, reasons, schema_version, source_batch, raw_uri from held_payload where record_id = any(?)")
                .param(HeldRecords.ids(records))
                .query(row -> {
                    long id = row.getLong(1);
                    labels.put(
                            id,
                            new Label(
                                    openKey(id, row.getBytes(2)),
                                    Reasons.read(row.getString(3)),
                                    row.getObject(4, Integer.class),
                                    row.getString(5),
                                    row.getString(6)));
                });
        return labels;
    }

    /** Returns the size of each payload. */
    int[] insert(long[] ids, List<Arrival> arrivals) {
        var writer = new MessageWriter();
        var reasonTexts = new HashMap<List<Reason>, String>();
        List<Message> storable = keptOut.trim(ids, arrivals);
        int count = ids.length;
        var schemaVersions = new Integer[count];
        var batches = new String[count];
        var uris = new String[count];
        var reasons = new String[count];
        var keys = new byte[count][];
        var messages = new byte[count][];
        for (int i = 0; i < count; i++) {
            Arrival arrival = arrivals.get(i);
            schemaVersions[i] = arrival.schemaVersion();
            Provenance provenance = arrival.provenance();
            if (provenance != null) {
                batches[i] = provenance.batch();
                uris[i] = provenance.rawUri();
            } else if (arrival.withheld().message() instanceof Change change) {
                uris[i] = RawUri.of(change).toString();
            }
            reasons[i] = reasonTexts.computeIfAbsent(arrival.withheld().reasons(), Reasons::write);
            Row key = arrival.key();
            if (key != null) {
                keys[i] = sealKey(ids[i], key);
            }
            messages[i] = keyring.seal(writer.write(storable.get(i)), messageIdentity(ids[i]));
        }
        jdbc.sql("""
                        insert into held_payload (record_id, schema_version, source_batch, raw_uri, reasons, sealed_key, sealed_message)
                        select * from unnest(?::bigint[], ?::int[], ?::text[], ?::text[], ?::text[], ?::bytea[], ?::bytea[])""")
                .params(ids, schemaVersions, batches, uris, reasons, keys, messages)
                .update();
        return Arrays.stream(messages).mapToInt(message -> message.length).toArray();
    }

    void repeat(Map<Long, Arrival> newest) {
        var writer = new MessageWriter();
        long[] ids = newest.keySet().stream().mapToLong(Long::longValue).toArray();
        List<Message> storable = keptOut.trim(ids, List.copyOf(newest.values()));
        var messages = new byte[ids.length][];
        Arrays.setAll(messages, i -> keyring.seal(writer.write(storable.get(i)), messageIdentity(ids[i])));
        jdbc.sql(
                        "update held_payload set sealed_repeat = n.sealed from unnest(?::bigint[], ?::bytea[]) n (id, sealed) where record_id = n.id")
                .params(ids, messages)
                .update();
    }

    private byte[] sealKey(long id, Row key) {
        var values = new String[key.size()];
        Arrays.setAll(values, key::value);
        return keyring.seal(JSON.writeValueAsBytes(List.of(key.names(), values)), keyIdentity(id));
    }

    private @Nullable Row openKey(long id, byte @Nullable [] sealed) {
        if (sealed == null) {
            return null;
        }
        String[][] parts = JSON.readValue(keyring.open(sealed, keyIdentity(id)), String[][].class);
        return new Row(List.of(parts[0]), parts[1]);
    }

    private static String messageIdentity(long id) {
        return "held/1/" + id;
    }

    private static String keyIdentity(long id) {
        return "held-key/1/" + id;
    }
}
