package io.lazaret.store.quarantine;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.erasure.Erased;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.RawEvent;
import io.lazaret.store.erasure.ErasureMarks;
import io.lazaret.store.schema.SchemaChanges;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/**
 * The door into quarantine, for validation and for targets.
 *
 * <p>Content that is held already opens no second record, so a redelivery changes nothing. When a table's row comes
 * again at a newer version, as it does in a sync, its record follows that version and an approved repair is sent again.
 */
@Repository
public class Quarantine {
    private final JdbcClient jdbc;
    private final RecordKeys keys;
    private final Groups groups;
    private final HeldRecords records;
    private final Payloads payloads;
    private final Confirmations confirmations;
    private final SchemaChanges changes;
    private final ErasureMarks marks;

    Quarantine(
            JdbcClient jdbc,
            RecordKeys keys,
            Groups groups,
            HeldRecords records,
            Payloads payloads,
            Confirmations confirmations,
            SchemaChanges changes,
            ErasureMarks marks) {
        this.changes = changes;
        this.jdbc = jdbc;
        this.keys = keys;
        this.groups = groups;
        this.records = records;
        this.payloads = payloads;
        this.confirmations = confirmations;
        this.marks = marks;
    }

    /** Joins the caller's transaction if there is one, and answers in the order of the batch. */
    @Transactional
    public List<Admission> hold(List<Withheld> batch) {
        if (batch.isEmpty()) {
            return List.of();
        }
        marks.fence();
        List<Optional<Withheld>> unerased =
                batch.stream().map(this::remainderOf).toList();
        Iterator<Admission> answers =
                admit(unerased.stream().flatMap(Optional::stream).toList()).iterator();
        return unerased.stream()
                .map(withheld -> withheld.isPresent() ? answers.next() : Admission.ERASED)
                .toList();
    }

    private Optional<Withheld> remainderOf(Withheld withheld) {
        Message message = withheld.message();
        Erased erased = marks.current(message.source());
        return erased.covers(message)
                ? Optional.empty()
                : Optional.ofNullable(erased.remainderOf(message)).map(withheld::with);
    }

    private List<Admission> admit(List<Withheld> batch) {
        List<Arrival> arrivals =
                batch.stream().map(withheld -> Arrival.of(withheld, keys)).toList();
        changes.noteHeld(arrivals.stream()
                .map(Arrival::schemaChange)
                .filter(Objects::nonNull)
                .toList());
        Set<Hash> touched = arrivals.stream()
                .flatMap(arrival -> Stream.of(arrival.keyHash(), arrival.receiptKey()))
                .collect(Collectors.toSet());
        var admissions = new Admissions(records.lockByKey(touched));
        List<Admission> answers = arrivals.stream().map(admissions::admit).toList();

        follow(admissions.followed);
        records.move(
                Transition.RETAKE,
                admissions.retaken,
                "The source repeated the row, so it takes the same repair again.");
        admissions.refusedAgain.forEach((why, refused) -> records.move(Transition.FAIL, refused, why));
        open(List.copyOf(admissions.opened.values()));
        // No receipt can speak of an event that has never been sent.
        confirmations.due(arrivals.stream()
                .filter(arrival -> !(arrival.withheld().message() instanceof RawEvent))
                .map(arrival -> arrival.receiptKey().bytes())
                .toList());
        return answers;
    }

    private void open(List<Arrival> arrivals) {
        if (arrivals.isEmpty()) {
            return;
        }
        long[] ids = jdbc
                .sql("select nextval('held_record_id') from generate_series(1, ?)")
                .param(arrivals.size())
                .query((row, number) -> row.getLong(1))
                .list()
                .stream()
                .mapToLong(Long::longValue)
                .toArray();
        int[] sizes = payloads.insert(ids, arrivals);
        jdbc.sql("""
                        insert into held_record (id, group_id, payload_bytes, revision, event_id, version, key_hash, payload_hash, receipt_key)
                        select * from unnest(?::bigint[], ?::int[], ?::int[], ?::int[], ?::text[], ?::bytea[], ?::bytea[], ?::bytea[], ?::bytea[])""")
                .params(
                        ids,
                        groupIds(arrivals),
                        sizes,
                        revisions(arrivals),
                        arrivals.stream().map(Arrival::eventId).toArray(String[]::new),
                        versions(arrivals),
                        Hash.array(arrivals.stream().map(Arrival::keyHash).toList()),
                        Hash.array(arrivals.stream().map(Arrival::payloadHash).toList()),
                        arrivals.stream()
                                .map(arrival -> arrival.isRow()
                                        ? null
                                        : arrival.receiptKey().bytes())
                                .toArray(byte[][]::new))
                .update();
        index(ids, arrivals, true);
    }

    /** Groups are made in one order, so that two batches cannot wait for each other. */
    private int[] groupIds(List<Arrival> arrivals) {
        List<Cause> causes = arrivals.stream().map(Arrival::cause).toList();
        var firsts = new HashMap<Cause, Withheld>();
        for (int i = 0; i < causes.size(); i++) {
            firsts.putIfAbsent(causes.get(i), arrivals.get(i).withheld());
        }
        var ids = new HashMap<Cause, Integer>();
        firsts.entrySet().stream()
                .sorted(Comparator.comparing(first -> first.getKey().toString()))
                .forEachOrdered(first -> ids.put(first.getKey(), groups.idFor(first.getKey(), first.getValue())));
        return causes.stream().mapToInt(cause -> requireNonNull(ids.get(cause))).toArray();
    }

    private void follow(Map<Long, Arrival> newest) {
        if (newest.isEmpty()) {
            return;
        }
        long[] ids = newest.keySet().stream().mapToLong(Long::longValue).toArray();
        List<Arrival> arrivals = List.copyOf(newest.values());
        payloads.repeat(newest);
        jdbc.sql("""
                        update held_record r set version = n.version, revision = greatest(r.revision, n.revision)
                        from unnest(?::bigint[], ?::bytea[], ?::int[]) n (id, version, revision) where r.id = n.id""").params(ids, versions(arrivals), revisions(arrivals)).update();
        index(ids, arrivals, false);
    }

    private void index(long[] ids, List<Arrival> arrivals, boolean withFields) {
        var owners = new ArrayList<Long>();
        var hashes = new ArrayList<Hash>();
        for (int i = 0; i < ids.length; i++) {
            Arrival arrival = arrivals.get(i);
            hashes.add(keys.lookupOf(arrival.eventId()));
            if (withFields) {
                String source = arrival.withheld().message().source();
                arrival.withheld()
                        .lookups()
                        .forEach((field, value) -> hashes.add(keys.lookupOf(source, arrival.table(), field, value)));
            }
            owners.addAll(Collections.nCopies(hashes.size() - owners.size(), ids[i]));
        }
        jdbc.sql("insert into held_lookup select * from unnest(?::bigint[], ?::bigint[])")
                .params(Hash.prefixes(hashes), owners.toArray(Long[]::new))
                .update();
    }

    private static byte[][] versions(List<Arrival> arrivals) {
        return arrivals.stream().map(arrival -> arrival.version().toBytes()).toArray(byte[][]::new);
    }

    private static int[] revisions(List<Arrival> arrivals) {
        return arrivals.stream()
                .mapToInt(arrival -> arrival.version().revision())
                .toArray();
    }
}
