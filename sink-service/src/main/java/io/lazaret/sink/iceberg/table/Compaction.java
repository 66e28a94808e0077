package io.lazaret.sink.iceberg.table;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;

/**
 * The files that are worth rewriting now. Files of about one size are merged once there are eight, so a row is
 * rewritten a few times at most and few files stay small. A file that is half deleted is rewritten by itself.
 */
record Compaction(List<DataFile> dataFiles, List<Contents.Deletes> deleteFiles) {
    private static final int FILES_IN_A_TIER = 8;
    private static final long SMALLEST_TIER_BYTES = 256 << 10;
    private static final long LARGE_ENOUGH_BYTES = 16 << 20;
    private static final long SMALLEST_TIER_POSITIONS = 50_000;

    /** Bounds how long the table's source waits for one round. */
    private static final long BYTES_AT_ONCE = 128 << 20;

    static Compaction of(Contents contents) {
        ToLongFunction<DataFile> liveBytes = file ->
                (long) ((double) file.fileSizeInBytes() * contents.rowsIn(file) / Math.max(1, file.recordCount()));
        Collection<DataFile> all = contents.dataFiles().values();
        List<DataFile> small = all.stream()
                .filter(file -> liveBytes.applyAsLong(file) < LARGE_ENOUGH_BYTES)
                .toList();
        Stream<DataFile> hollow = all.stream()
                .filter(file -> file.fileSizeInBytes() >= SMALLEST_TIER_BYTES
                        && contents.rowsIn(file) * 2 <= file.recordCount());
        var chosen = new ArrayList<DataFile>();
        long bytes = 0;
        for (DataFile file : Stream.concat(inFullTiers(small, liveBytes, SMALLEST_TIER_BYTES), hollow)
                .distinct()
                .sorted(Comparator.comparingLong(liveBytes))
                .toList()) {
            bytes += liveBytes.applyAsLong(file);
            if (chosen.isEmpty() || bytes <= BYTES_AT_ONCE) {
                chosen.add(file);
            }
        }
        return around(contents, chosen);
    }

    /** These data files, and the delete files that are then worth merging. */
    static Compaction around(Contents contents, List<DataFile> dataFiles) {
        List<String> leaving = dataFiles.stream().map(DataFile::location).toList();
        ToLongFunction<Contents.Deletes> needed = deletes -> deletes.positions().entrySet().stream()
                .filter(file -> contents.dataFiles().containsKey(file.getKey()) && !leaving.contains(file.getKey()))
                .mapToLong(file -> file.getValue().getLongCardinality())
                .sum();
        Stream<Contents.Deletes> hollow = contents.deleteFiles().stream()
                .filter(deletes ->
                        needed.applyAsLong(deletes) * 2 <= deletes.file().recordCount());
        return new Compaction(
                dataFiles,
                Stream.concat(inFullTiers(contents.deleteFiles(), needed, SMALLEST_TIER_POSITIONS), hollow)
                        .distinct()
                        .toList());
    }

    private static <T> Stream<T> inFullTiers(Collection<T> files, ToLongFunction<T> size, long smallestTier) {
        return files.stream()
                .collect(groupingBy(file -> tierOf(size.applyAsLong(file) / smallestTier)))
                .values()
                .stream()
                .filter(tier -> tier.size() >= FILES_IN_A_TIER)
                .flatMap(List::stream);
    }

    private static int tierOf(long size) {
        return size == 0 ? 0 : 1 + tierOf(size / FILES_IN_A_TIER);
    }

    boolean isEmpty() {
        return dataFiles.isEmpty() && deleteFiles.isEmpty();
    }
}
