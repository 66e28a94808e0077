package io.lazaret.sink.reconcile.compare;

import java.util.Arrays;

/** Some of a table's key buckets. A key's bucket is the low bits of the key's {@link RowHash}, so it is the same at both ends. */
public final class Buckets {
    /** The one bucket that holds every key. */
    public static final Buckets ALL = new Buckets(0, new long[] {0});

    private final int bits;
    private final long[] ids;

    /** Takes the array over. */
    public Buckets(int bits, long[] ids) {
        this.bits = bits;
        this.ids = ids;
        Arrays.sort(ids);
    }

    public static long mask(int bits) {
        return (1L << bits) - 1;
    }

    public int bits() {
        return bits;
    }

    public boolean isAll() {
        return bits == 0;
    }

    /** In ascending order. The caller must not change the array. */
    public long[] ids() {
        return ids;
    }

    public boolean contains(long keyHash) {
        return indexOf(keyHash) >= 0;
    }

    int indexOf(long keyHash) {
        return Arrays.binarySearch(ids, keyHash & mask(bits));
    }
}
