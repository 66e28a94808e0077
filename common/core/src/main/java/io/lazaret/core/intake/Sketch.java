package io.lazaret.core.intake;

import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;

/**
 * The lowest hashes of a file's records. Any two files keep the same hashes of what they share, so these few tell how
 * much that is.
 */
public final class Sketch {
    private static final int SIZE = 512;

    /** With fewer hashes to go by, a share would be chance, unless they are a whole small file. */
    private static final int SMALLEST_SAMPLE = 8;

    private final TreeSet<Long> lowest = new TreeSet<>();
    private long ceiling = Long.MAX_VALUE;

    public static Sketch of(Long[] hashes) {
        var sketch = new Sketch();
        Arrays.stream(hashes).forEach(sketch::add);
        return sketch;
    }

    public void add(long hash) {
        if (hash < ceiling && lowest.add(hash) && lowest.size() >= SIZE) {
            if (lowest.size() > SIZE) {
                lowest.pollLast();
            }
            ceiling = lowest.last();
        }
    }

    public Long[] hashes() {
        return lowest.toArray(Long[]::new);
    }

    /** The share of this file's distinct records that the other has too, from 0 to 1. */
    public double shareIn(Sketch other) {
        Set<Long> sample = lowest.headSet(other.ceiling, true);
        if (sample.isEmpty() || sample.size() < Math.min(SMALLEST_SAMPLE, lowest.size())) {
            return 0;
        }
        return (double) sample.stream().filter(other.lowest::contains).count() / sample.size();
    }
}
