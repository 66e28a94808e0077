package io.lazaret.control.operate;

import io.lazaret.store.sync.SyncJob;
import io.lazaret.store.sync.TableSync;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A sync job and how far it has come.
 *
 * @param percent the share of the tables' files that has been read
 * @param secondsLeft absent until there is a rate to go by
 */
public record SyncReport(
        long id,
        String source,
        Status status,
        String requestedBy,
        String reason,
        Instant requestedAt,
        long rows,
        long bytes,
        int percent,
        @Nullable Long secondsLeft,
        List<Table> tables) {

    public enum Status {
        RUNNING,
        PAUSED,
        DONE,
        CANCELLED
    }

    public record Table(String name, TableSync.Status status, boolean ranged, long rows, long bytes, int percent) {}

    static SyncReport of(SyncJob job, List<TableSync> all, Instant now) {
        // A sync that was begun again counts only as its last try.
        List<TableSync> syncs = all.stream()
                .filter(sync -> sync.status() != TableSync.Status.REPLACED
                        || all.stream()
                                .noneMatch(other -> other.table().equals(sync.table()) && other.id() > sync.id()))
                .toList();
        List<Table> tables = syncs.stream()
                .map(sync -> new Table(
                        sync.table().id(),
                        sync.status(),
                        !sync.isWhole(),
                        sync.progress().rows(),
                        sync.progress().bytes(),
                        percent(List.of(sync))))
                .toList();
        Status status = status(job, syncs);
        return new SyncReport(
                job.id(),
                job.source(),
                status,
                job.requestedBy(),
                job.reason(),
                job.requestedAt(),
                sum(syncs, TableSync.Progress::rows),
                sum(syncs, TableSync.Progress::bytes),
                percent(syncs),
                status == Status.RUNNING ? secondsLeft(syncs, now) : null,
                tables);
    }

    private static Status status(SyncJob job, Collection<TableSync> syncs) {
        if (syncs.stream().anyMatch(sync -> sync.status().isOpen())) {
            return job.paused() ? Status.PAUSED : Status.RUNNING;
        }
        return syncs.stream().allMatch(sync -> sync.status() == TableSync.Status.DONE) ? Status.DONE : Status.CANCELLED;
    }

    private static int percent(Collection<TableSync> syncs) {
        long total = sum(syncs, TableSync.Progress::slotsTotal);
        if (total == 0) {
            return syncs.stream().allMatch(sync -> sync.start() != null) ? 100 : 0;
        }
        return (int) (100 * sum(syncs, TableSync.Progress::slotsRead) / total);
    }

    private static @Nullable Long secondsLeft(Collection<TableSync> syncs, Instant now) {
        long read = sum(syncs, TableSync.Progress::slotsRead);
        double left = (double) (sum(syncs, TableSync.Progress::slotsTotal) - read);
        return syncs.stream()
                .map(sync -> sync.progress().startedAt())
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .filter(began -> read > 0)
                .map(began -> Math.round(Duration.between(began, now).toMillis() / 1000.0 * left / read))
                .orElse(null);
    }

    private static long sum(Collection<TableSync> syncs, ToLongFunction<TableSync.Progress> part) {
        return syncs.stream().map(TableSync::progress).mapToLong(part).sum();
    }
}
