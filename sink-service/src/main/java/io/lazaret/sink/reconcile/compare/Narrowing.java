package io.lazaret.sink.reconcile.compare;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lazaret.core.event.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys at which two sides may differ, by summing ever finer buckets until those that differ are small enough
 * to list. Equal sides are read once. Memory is bounded by the constants below, whatever the table's size.
 */
public final class Narrowing {
    public static final int FIRST_BITS = 10;

    private static final int MOST_CELLS = 1 << 18;
    private static final int MOST_BUCKETS_AT_ONCE = 1 << 15;
    private static final int MOST_KEYS_AT_ONCE = 100_000;
    private static final int SUSPECTS_AT_ONCE = 20_000;
    private static final int ROWS_WANTED_IN_A_CELL = 2;

    /** Only rows that share a key still share a bucket this fine. */
    private static final int FINEST_BITS = 44;

    /** Both sides' sums over the same buckets. */
    public record Sums(Checksums source, Checksums target) {
        public int differingBuckets() {
            return differingCells().length;
        }

        private int[] differingCells() {
            return IntStream.range(0, source.cells())
                    .filter(cell -> !source.sum(cell).equals(target.sum(cell)))
                    .toArray();
        }
    }

    private record Slice(Buckets buckets, long rows) {}

    private final Side source;
    private final Side target;

    public Narrowing(Side source, Side target) {
        this.source = source;
        this.target = target;
    }

    public Sums sumAll() {
        return sum(Buckets.ALL, FIRST_BITS);
    }

    /** Hands over the suspects in batches for as long as the taker returns true, and says whether it got them all. */
    public boolean narrow(Sums sums, Predicate<List<Row>> taker) {
        return narrow(slices(sums), taker);
    }

    private boolean narrow(List<Slice> slices, Predicate<List<Row>> taker) {
        for (Slice slice : slices) {
            boolean listable =
                    slice.rows() <= MOST_KEYS_AT_ONCE || slice.buckets().bits() >= FINEST_BITS;
            if (!(listable ? list(slice.buckets(), taker) : narrow(split(slice), taker))) {
                return false;
            }
        }
        return true;
    }

    private List<Slice> split(Slice slice) {
        long cells = Math.min(MOST_CELLS, slice.rows() / ROWS_WANTED_IN_A_CELL);
        long parts = Math.max(2, cells / slice.buckets().ids().length);
        return slices(sum(slice.buckets(), Long.numberOfTrailingZeros(Long.highestOneBit(parts))));
    }

    private Sums sum(Buckets buckets, int extraBits) {
        var sums = new Sums(new Checksums(buckets, extraBits), new Checksums(buckets, extraBits));
        together(() -> source.sum(sums.source()), () -> target.sum(sums.target()));
        return sums;
    }

    private static List<Slice> slices(Sums sums) {
        int[] differing = sums.differingCells();
        var slices = new ArrayList<Slice>();
        for (int start = 0; start < differing.length; start += MOST_BUCKETS_AT_ONCE) {
            int[] cells =
                    Arrays.copyOfRange(differing, start, Math.min(differing.length, start + MOST_BUCKETS_AT_ONCE));
            slices.add(new Slice(
                    new Buckets(
                            sums.source().bits(),
                            Arrays.stream(cells)
                                    .mapToLong(sums.source()::bucket)
                                    .toArray()),
                    Arrays.stream(cells)
                            .mapToLong(cell -> Math.max(
                                    sums.source().sum(cell).rows(),
                                    sums.target().sum(cell).rows()))
                            .sum()));
        }
        return slices;
    }

    private boolean list(Buckets buckets, Predicate<List<Row>> taker) {
        var balances = new ConcurrentHashMap<Row, Long>();
        together(
                () -> source.list(buckets, (key, hash) -> balances.merge(key, hash, Narrowing::balance)),
                () -> target.list(buckets, (key, hash) -> balances.merge(key, -hash, Narrowing::balance)));
        return Iterables.all(Iterables.partition(balances.keySet(), SUSPECTS_AT_ONCE), taker::test);
    }

    /** A key whose hashes cancel is forgotten. */
    private static @Nullable Long balance(long one, long other) {
        return one + other == 0 ? null : one + other;
    }

    /** Both ends work at once. The first failure interrupts the other, and neither outlives the call. */
    private static void together(Runnable one, Runnable other) {
        ExecutorService threads = Executors.newFixedThreadPool(2, job -> new Thread(job, "reconcile.scan"));
        try {
            var scans = new ExecutorCompletionService<Boolean>(threads);
            List.of(one, other).forEach(scan -> requireNonNull(scans.submit(scan, true)));
            scans.take().get();
            scans.take().get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        } finally {
            threads.shutdownNow();
            Uninterruptibles.awaitTerminationUninterruptibly(threads);
        }
    }
}
