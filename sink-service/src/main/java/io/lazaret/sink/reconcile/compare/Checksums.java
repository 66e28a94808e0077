package io.lazaret.sink.reconcile.compare;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** One end's rows in some buckets, counted and summed in finer ones. Sums wrap around, and need no order. */
public final class Checksums {
    /** Days outside these years count as no day, which bounds their number. */
    public static final LocalDate FIRST_DAY = LocalDate.of(1970, 1, 1);

    public static final LocalDate LAST_DAY = LocalDate.of(2099, 12, 31);

    /** How many rows, and the sum of their hashes. */
    public record Sum(long rows, long checksum) {
        public static final Sum NONE = new Sum(0, 0);

        Sum plus(Sum other) {
            return new Sum(rows + other.rows, checksum + other.checksum);
        }
    }

    private final Buckets within;
    private final int extraBits;
    private final long[] rows;
    private final long[] checksums;
    private final Map<LocalDate, Sum> days = new HashMap<>();

    Checksums(Buckets within, int extraBits) {
        this.within = within;
        this.extraBits = extraBits;
        rows = new long[within.ids().length << extraBits];
        checksums = new long[rows.length];
    }

    /** Only rows whose keys are in these are to be added. */
    public Buckets within() {
        return within;
    }

    /** The bits of a key's hash that tell the finer buckets apart. */
    public long mask() {
        return Buckets.mask(bits());
    }

    /** Adds one row, or several whose key hashes agree under {@link #mask}. */
    public void add(long keyHash, long count, long checksum) {
        int cell = (within.indexOf(keyHash) << extraBits) | (int) ((keyHash & mask()) >>> within.bits());
        rows[cell] += count;
        checksums[cell] += checksum;
    }

    /** Wanted only for all buckets at once, and only of rows that have a day. */
    public void addDay(LocalDate day, long count, long checksum) {
        if (!day.isBefore(FIRST_DAY) && !day.isAfter(LAST_DAY)) {
            days.merge(day, new Sum(count, checksum), Sum::plus);
        }
    }

    public Sum total() {
        return new Sum(Arrays.stream(rows).sum(), Arrays.stream(checksums).sum());
    }

    public Map<LocalDate, Sum> days() {
        return days;
    }

    int bits() {
        return within.bits() + extraBits;
    }

    int cells() {
        return rows.length;
    }

    Sum sum(int cell) {
        return new Sum(rows[cell], checksums[cell]);
    }

    long bucket(int cell) {
        return within.ids()[cell >>> extraBits] | ((cell & Buckets.mask(extraBits)) << within.bits());
    }
}
