package io.lazaret.system.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.core.event.Barrier;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Hold;
import io.lazaret.core.event.KeyRange;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Operation;
import io.lazaret.core.event.Origin;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A random life of one small table, as the messages that a target would get: writes good, withheld and refused,
 * deletes, TRUNCATEs, syncs that overlap the stream, gaps, late repairs and redeliveries. It also keeps what must be
 * true in the end, worked out from the source's side and with no regard to order.
 */
final class History {
    static final int PARTITIONS = 3;
    static final int KEYS = 12;

    /** Validation withholds a value that begins so. */
    private static final String BAD = "bad";

    /** The target refuses a value that begins so. */
    static final String REFUSED = "refused";

    /** The newest good thing that was sent for a key. No value means deleted. */
    record Sent(Version version, String value) {}

    private record Sync(Marker start, Deque<Integer> unread) {}

    final List<List<Message>> partitions =
            Stream.<List<Message>>generate(ArrayList::new).limit(PARTITIONS).toList();
    final Map<Integer, String> source = new HashMap<>();
    final Map<Integer, Sent> newestGood = new HashMap<>();
    final Map<Integer, Version> newestHeld = new HashMap<>();

    /** Keys with a lost change and nothing good since: whether their last good row outlives a sweep is a race. */
    final Set<Integer> unsure = new HashSet<>();

    final Set<Long> endedSyncs = new HashSet<>();
    final List<Hold> holds = new ArrayList<>();

    private final String name;
    private final TableSchema shape;
    private final Random dice;
    private final List<Change> repairable = new ArrayList<>();
    private final List<Sync> syncs = new ArrayList<>();
    private long position;

    History(String name, TableSchema shape, Random dice, int steps) {
        this.name = name;
        this.shape = shape;
        this.dice = dice;
        for (int step = 0; step < steps; step++) {
            step();
        }
        while (!syncs.isEmpty()) {
            readOn();
        }
    }

    private void step() {
        int key = dice.nextInt(KEYS);
        int roll = dice.nextInt(100);
        if (roll < 30) {
            write(key, anyValue());
        } else if (roll < 42) {
            write(key, null);
        } else if (roll < 68) {
            readOn();
        } else if (roll < 72) {
            int from = dice.nextInt(KEYS);
            startSync(dice.nextBoolean() ? null : new KeyRange("id", "" + from, "" + (from + 4)));
        } else if (roll < 80) {
            repair();
        } else if (roll < 89) {
            redeliver();
        } else if (roll < 97) {
            toAll(new Barrier(name, next(), Instant.ofEpochSecond(position)));
        } else if (roll < 98) {
            truncate();
        } else {
            gap();
        }
    }

    private String anyValue() {
        int roll = dice.nextInt(20);
        return (roll < 5 ? BAD : roll < 7 ? REFUSED : "good") + position;
    }

    private Version next() {
        return new Version(1, ++position, 0, 0);
    }

    private void write(int key, String value) {
        Operation operation =
                value == null ? Operation.DELETE : source.containsKey(key) ? Operation.UPDATE : Operation.CREATE;
        source.compute(key, (unused, old) -> value);
        publish(key, change(key, operation, next(), value));
        if (value == null || isGood(value)) {
            unsure.remove(key);
        }
    }

    static boolean isGood(String value) {
        return !value.startsWith(BAD) && !value.startsWith(REFUSED);
    }

    private void publish(int key, Change change) {
        String value = change.after() == null ? null : change.after().value("v");
        if (value == null || isGood(value)) {
            noteGood(key, change.version(), value);
        } else {
            newestHeld.merge(key, change.version(), BinaryOperator.maxBy(Comparator.naturalOrder()));
            repairable.add(change);
        }
        boolean withheld = value != null && value.startsWith(BAD);
        if (withheld) {
            holds.add(change.withheld());
        }
        partitions.get(key % PARTITIONS).add(withheld ? change.withheld() : change);
    }

    private void noteGood(int key, Version version, String value) {
        newestGood.merge(key, new Sent(version, value), BinaryOperator.maxBy(Comparator.comparing(Sent::version)));
    }

    private void repair() {
        if (!repairable.isEmpty()) {
            Change held = repairable.remove(dice.nextInt(repairable.size()));
            int key = Integer.parseInt(held.key().value("id"));
            publish(key, held.repaired(row(key, "mended-" + held.after().value("v")), 1, null));
        }
    }

    private void redeliver() {
        List<Message> partition = partitions.get(dice.nextInt(PARTITIONS));
        if (!partition.isEmpty()) {
            partition.add(partition.get(dice.nextInt(partition.size())));
        }
    }

    private void truncate() {
        Version floor = next();
        source.clear();
        unsure.clear();
        IntStream.range(0, KEYS).forEach(key -> noteGood(key, floor, null));
        toAll(new Marker(Marker.Kind.TRUNCATED, name, shape.table(), 1, floor, Feed.timeOf(floor), 0, null));
    }

    /** Changes are lost, running syncs are given up, and a whole sync closes the gap. */
    private void gap() {
        for (int lost = 0; lost < 4; lost++) {
            int key = dice.nextInt(KEYS);
            next();
            String value = dice.nextBoolean() ? null : anyValue();
            source.compute(key, (unused, old) -> value);
            unsure.add(key);
        }
        syncs.clear();
        startSync(null);
    }

    private void startSync(KeyRange range) {
        Version floor = next();
        var start = new Marker(
                Marker.Kind.SYNC_STARTED, name, shape.table(), 1, floor, Feed.timeOf(floor), position, range);
        var unread = new ArrayDeque<Integer>();
        IntStream.range(0, KEYS)
                .filter(key ->
                        range == null || (key >= Integer.parseInt(range.from()) && key <= Integer.parseInt(range.to())))
                .forEach(unread::add);
        syncs.add(new Sync(start, unread));
        toAll(start);
    }

    private void readOn() {
        if (syncs.isEmpty()) {
            return;
        }
        Sync sync = syncs.get(dice.nextInt(syncs.size()));
        Marker start = sync.start();
        for (int read = 0; read < 2 && !sync.unread().isEmpty(); read++) {
            int key = sync.unread().remove();
            if (source.containsKey(key)) {
                publish(key, change(key, Operation.READ, start.floor(), source.get(key)));
            }
        }
        if (sync.unread().isEmpty()) {
            syncs.remove(sync);
            endedSyncs.add(start.syncId());
            toAll(new Marker(
                    Marker.Kind.SYNC_ENDED,
                    name,
                    shape.table(),
                    1,
                    start.floor(),
                    start.at(),
                    start.syncId(),
                    start.range()));
        }
    }

    private void toAll(Message message) {
        partitions.forEach(partition -> partition.add(message));
    }

    private Change change(int key, Operation operation, Version version, String value) {
        return new Change(
                version + "-" + key,
                name,
                shape.table(),
                1,
                operation,
                version,
                keyOf(key),
                null,
                value == null ? null : row(key, value),
                Change.Image.EXACT,
                new Origin(0, 0, Feed.timeOf(version), Instant.EPOCH),
                null);
    }

    /** A target ends with the source's rows, or with a hold and its last good row. Receipts are by the key's text. */
    void assertOutcome(
            Map<Integer, String> rows, IntPredicate isHeld, Set<Version> quarantined, Map<String, Version> receipts) {
        for (int key = 0; key < KEYS; key++) {
            String value = source.get(key);
            Sent good = newestGood.getOrDefault(key, new Sent(Version.ORIGIN, null));
            boolean sound = value == null || isGood(value);
            boolean stale = !sound && newestHeld.get(key).isAfter(good.version());
            assertThat(isHeld.test(key)).as("key %d is held", key).isEqualTo(stale);
            if (sound) {
                assertThat(rows.get(key)).as("key " + key).isEqualTo(value);
            } else if (!stale || !unsure.contains(key)) {
                assertThat(rows.get(key)).as("last good row of key " + key).isEqualTo(good.value());
            }
            if (stale && value.startsWith(REFUSED)) {
                assertThat(quarantined).contains(newestHeld.get(key));
            }
            if (stale) {
                assertThat(receipts.getOrDefault(keyOf(key).text(), Version.ORIGIN))
                        .as("no receipt passes the hold on key " + key)
                        .isLessThanOrEqualTo(newestHeld.get(key));
            }
        }
    }

    /** Every hold either stands, or has a receipt, or lies under a newer hold that stands. */
    void assertReceipts(List<String> heldKeys, Map<String, Version> receipts) {
        for (Hold hold : holds) {
            if (!heldKeys.contains(hold.key().text())) {
                assertThat(receipts.get(hold.key().text()))
                        .as("receipt for " + hold.eventId())
                        .isGreaterThanOrEqualTo(hold.version());
            }
        }
    }

    Row keyOf(int key) {
        return row(key, "").select(shape.key());
    }

    private Row row(int key, String value) {
        return new Row(shape.columnNames(), new String[] {"" + key, "7", value});
    }
}
