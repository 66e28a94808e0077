package io.lazaret.sink.iceberg.table;

import com.google.common.collect.Streams;
import io.lazaret.sink.iceberg.storage.Lake;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** Removes the snapshots and files that a table no longer needs. */
public record Cleaning(Lake lake, BaseTable table) {
    /** Another engine's commit may be under way for this long. */
    private static final Duration METADATA_GRACE = Duration.ofDays(1);

    /**
     * Expires the snapshots that were replaced before that time. The one that was current then stays, since a query
     * may have begun on it.
     */
    public void expire(Instant replacedBefore, int fewestAtOnce) {
        long[] made = Streams.stream(table.snapshots())
                .mapToLong(Snapshot::timestampMillis)
                .filter(time -> time < replacedBefore.toEpochMilli())
                .sorted()
                .toArray();
        if (made.length > fewestAtOnce) {
            expireOlderThan(made[made.length - 1]);
        }
    }

    /** Manifests list the files that their snapshot removed, with each column's bounds, so they are written anew first. */
    public void expireAll() {
        if (table.currentSnapshot() != null) {
            lake.run(() -> table.rewriteManifests().clusterBy(file -> 0).commit());
            expireOlderThan(Long.MAX_VALUE);
        }
    }

    private void expireOlderThan(long millis) {
        lake.run(() ->
                table.expireSnapshots().expireOlderThan(millis).retainLast(1).commit());
        lake.leaveHint(table);
    }

    /**
     * Deletes what failed commits have left. Of data files it touches only those that Lazaret wrote for this table, so
     * it needs no guess at how old an orphan is, but no draft may be open.
     *
     * @param requireTurn fails unless no other replica can have written since the table was loaded
     */
    public void removeOrphans(Instant now, Runnable requireTurn) {
        lake.run(() -> {
            var files = (SupportsPrefixOperations) table.io();
            Set<String> needed = neededNames();
            var orphans = new HashSet<String>();
            for (FileInfo file : files.listPrefix(table.location() + "/")) {
                boolean litter = nameOf(file.location()).startsWith(ParquetFiles.prefixOf(table))
                        || (lake.choosesLocations()
                                && file.location().matches(".*/metadata/[^/]*[.](avro|metadata[.]json)")
                                && file.createdAtMillis()
                                        < now.minus(METADATA_GRACE).toEpochMilli());
                if (litter && !needed.contains(nameOf(file.location()))) {
                    orphans.add(file.location());
                }
            }
            requireTurn.run();
            orphans.forEach(files::deleteFile);
        });
    }

    /** By name alone, since engines spell one folder in several ways. */
    private Set<String> neededNames() throws IOException {
        var names = new HashSet<String>();
        ReachableFileUtil.metadataFileLocations(table, false).forEach(location -> names.add(nameOf(location)));
        for (Snapshot snapshot : table.snapshots()) {
            names.add(nameOf(snapshot.manifestListLocation()));
            for (ManifestFile manifest : snapshot.allManifests(table.io())) {
                if (names.add(nameOf(manifest.path()))) {
                    Contents.filesIn(table, manifest).forEach(file -> names.add(nameOf(file.location())));
                }
            }
        }
        return names;
    }

    private static String nameOf(String location) {
        return location.substring(location.lastIndexOf('/') + 1);
    }
}
