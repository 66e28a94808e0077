package io.lazaret.sink.iceberg.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the live rows of a key: a hash table with linear probing, from 128 bits of the key's SHA-256 to a place in a
 * data file and the stamp of the row there. Nothing is ever removed. An entry counts only while its segment says that
 * the row lives, so following a deletion, a compaction or a failed commit needs no key.
 */
final class KeyIndex implements Closeable {
    private static final int FEWEST_SLOTS = 64;

    // The words of a slot. A place is a segment's number and a position in it, and is zero in an empty slot.
    private static final int HIGH = 0;
    private static final int LOW = 1;
    private static final int PLACE = 2;
    private static final int STAMP = 3;

    private final Path folder;
    private final MessageDigest sha256 = sha256();
    private final List<@Nullable Segment> segments = new ArrayList<>();
    private Slots slots = Slots.inHeap(FEWEST_SLOTS);
    private long used;

    KeyIndex(Path folder) {
        this.folder = folder;
        segments.add(null);
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    Segment enrol(String path) {
        var segment = new Segment(segments.size(), path);
        segments.add(segment);
        return segment;
    }

    void forget(Segment segment) {
        segments.set(segment.number(), null);
    }

    List<Entry> find(String key) {
        ByteBuffer hash = hashOf(key);
        long high = hash.getLong();
        long low = hash.getLong();
        List<Entry> found = List.of();
        long place;
        for (long slot = home(slots, high); (place = slots.get(slot, PLACE)) != 0; slot = next(slots, slot)) {
            if (slots.get(slot, HIGH) == high && slots.get(slot, LOW) == low) {
                Segment segment = segmentOf(place);
                if (segment != null && segment.isLive((int) place)) {
                    found = found.isEmpty() ? new ArrayList<>(1) : found;
                    var stamp =
                            new Stamp(slots.get(slot, STAMP), slots.get(slot, STAMP + 1), slots.get(slot, STAMP + 2));
                    found.add(new Entry(segment, (int) place, stamp));
                }
            }
        }
        return found;
    }

    void add(String key, Segment segment, int position, Stamp stamp) throws IOException {
        makeRoom(1);
        ByteBuffer hash = hashOf(key);
        long high = hash.getLong();
        long slot = home(slots, high);
        while (isWanted(slots.get(slot, PLACE))) {
            slot = next(slots, slot);
        }
        if (slots.get(slot, PLACE) == 0) {
            used++;
        }
        slots.set(slot, HIGH, high);
        slots.set(slot, LOW, hash.getLong());
        slots.set(slot, PLACE, ((long) segment.number() << Integer.SIZE) | position);
        slots.set(slot, STAMP, stamp.first());
        slots.set(slot, STAMP + 1, stamp.second());
        slots.set(slot, STAMP + 2, stamp.third());
    }

    /** Keeps a quarter of the slots empty, by moving what is still wanted into a table that it fills to two fifths. */
    void makeRoom(long entries) throws IOException {
        if ((used + entries) * 4 <= slots.count() * 3) {
            return;
        }
        long wanted = segments.stream()
                .mapToLong(segment -> segment == null ? 0 : segment.undeleted())
                .sum();
        Slots fresh = Slots.of(Math.max(FEWEST_SLOTS, (wanted + entries) * 5 / 2), folder);
        used = 0;
        for (long from = 0; from < slots.count(); from++) {
            if (isWanted(slots.get(from, PLACE))) {
                long to = home(fresh, slots.get(from, HIGH));
                while (fresh.get(to, PLACE) != 0) {
                    to = next(fresh, to);
                }
                for (int word = 0; word < Slots.WORDS; word++) {
                    fresh.set(to, word, slots.get(from, word));
                }
                used++;
            }
        }
        Slots old = slots;
        slots = fresh;
        old.close();
    }

    /** A row whose deletion is not committed yet may live again. */
    private boolean isWanted(long place) {
        Segment segment = segmentOf(place);
        return segment != null && !segment.deleted().contains((int) place);
    }

    private @Nullable Segment segmentOf(long place) {
        return segments.get((int) (place >>> Integer.SIZE));
    }

    private ByteBuffer hashOf(String key) {
        return ByteBuffer.wrap(sha256.digest(key.getBytes(UTF_8)));
    }

    /** It keeps the order of hashes, so that a move reads and writes both tables from start to end. */
    private static long home(Slots table, long high) {
        return Math.multiplyHigh(high >>> 1, table.count() * 2);
    }

    private static long next(Slots table, long slot) {
        return slot + 1 == table.count() ? 0 : slot + 1;
    }

    @Override
    public void close() throws IOException {
        Slots old = slots;
        slots = Slots.inHeap(FEWEST_SLOTS);
        used = 0;
        old.close();
    }
}
