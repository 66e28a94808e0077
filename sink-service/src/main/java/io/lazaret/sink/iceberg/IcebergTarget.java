package io.lazaret.sink.iceberg;

import io.lazaret.core.erasure.Erasable;
import io.lazaret.core.event.Barrier;
import io.lazaret.core.schema.Migration;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.platform.kafka.TopicHandler;
import io.lazaret.platform.pg.Database;
import io.lazaret.sink.apply.PartitionMark;
import io.lazaret.sink.apply.Refused;
import io.lazaret.sink.apply.Report;
import io.lazaret.sink.apply.Route;
import io.lazaret.sink.apply.Target;
import io.lazaret.sink.apply.TargetTransaction;
import io.lazaret.sink.iceberg.KeyLedger.Bound;
import io.lazaret.store.delivery.TargetProgress;
import io.lazaret.store.erasure.ErasureOrder;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg tables as a target. Replicas take turns. A turn gathers batches until the commit interval has passed, and
 * ends in {@link #report}: the drafts are saved, the {@link CommitLog} commits them with the offsets, each becomes a
 * snapshot, and only then is the store told. A failure before the log's commit has the batches read again. After it,
 * the next turn publishes what is missing.
 */
public final class IcebergTarget implements Target {
    private static final Duration UPKEEP_WHILE_IDLE = Duration.ofMinutes(1);
    private static final Report NOTHING = new Report(List.of(), List.of(), Map.of(), null, false);

    private final Site site;
    private final Route route;
    private final Indexes indexes;
    private final Consumer<String> onLoss;
    private final Clock clock;
    private final CommitLog log;
    private @Nullable Turn turn;
    private Instant lastBatch = Instant.EPOCH;
    private Instant nextCommit = Instant.EPOCH;
    private Instant nextUpkeep = Instant.EPOCH;

    /**
     * @param indexes which no other target may use until this one is closed
     * @param onLoss told, in words, of a table that somebody has dropped
     */
    public IcebergTarget(Site site, Database store, Route route, Indexes indexes, Consumer<String> onLoss, Clock clock)
            throws SQLException {
        this.site = site;
        this.route = route;
        this.indexes = indexes;
        this.onLoss = onLoss;
        this.clock = clock;
        // A catalog that is down then shows before the first record.
        site.find(site.holds());
        log = new CommitLog(store, route.source(), TargetProgress.componentOf(route.target()) + "." + route.source());
    }

    private Turn turn() throws SQLException {
        if (turn == null) {
            log.takeTurn();
            var tables = new Tables(site, log, indexes, onLoss);
            tables.publishDrafts();
            turn = new Turn(route, log, tables, clock);
        }
        return turn;
    }

    private Turn commit() throws SQLException {
        Turn ending = turn();
        ending.tables().commit(Map.of("lazaret.offsets", log.offsetsText()));
        return ending;
    }

    private void endTurn() throws SQLException {
        turn = null;
        log.endTurn();
    }

    /** It takes a turn, so that it waits for the offsets of a replica that is handing a partition over. */
    @Override
    public <T> T withOffsets(TopicHandler.OffsetWork<T> work) throws SQLException {
        commit();
        T result = work.run(log.offsets(), log.connection());
        endTurn();
        nextUpkeep = Instant.EPOCH;
        return result;
    }

    @Override
    public TargetTransaction begin(TopicBatch batch) throws SQLException {
        lastBatch = clock.instant();
        Turn current = turn();
        log.offsets().advance(log.connection(), batch);
        return current;
    }

    @Override
    public void migrate(Migration migration) throws SQLException {
        flush();
        new IcebergMigrator(turn(), migration).migrate();
        flush();
    }

    @Override
    public long countErasable(List<Erasable> rows) throws SQLException {
        flush();
        long count = new IcebergErasure(turn()).count(rows);
        flush();
        return count;
    }

    @Override
    public long erase(ErasureOrder order) throws SQLException {
        flush();
        try {
            long count = new IcebergErasure(turn()).erase(order);
            commit().tables().forgetSnapshots(clock.instant());
            flush();
            return count;
        } catch (Refused refused) {
            flush();
            throw refused;
        }
    }

    /** Commits and ends the turn ahead of its time. The next report tells the store. */
    private void flush() throws SQLException {
        commit();
        endTurn();
        nextUpkeep = Instant.EPOCH;
    }

    @Override
    public Map<TableName, String> alterations() {
        return Map.of();
    }

    @Override
    public Duration linger() {
        return site.lake().settings().commitInterval();
    }

    @Override
    public boolean wantsToReport() {
        return !clock.instant().isBefore(turn != null ? nextCommit : nextUpkeep);
    }

    @Override
    public void report(int partitions, Consumer<Report> store) throws SQLException {
        if (!wantsToReport()) {
            store.accept(NOTHING);
            return;
        }
        // A little early, so that a batch that has lingered for the interval is never too soon.
        nextCommit = lastBatch.plus(linger().multipliedBy(9).dividedBy(10));
        Turn ending = commit();
        Report report;
        do {
            report = ending.outbox().take(PartitionMark.complete(log.marks(), partitions));
            store.accept(report);
            log.commit();
        } while (report.more());
        ending.tables().keepUp(clock.instant());
        nextUpkeep = clock.instant().plus(UPKEEP_WHILE_IDLE);
        endTurn();
    }

    @Override
    public void prune(int partitions, Instant deletedBefore) throws SQLException {
        Turn current = turn();
        Barrier complete = PartitionMark.complete(log.marks(), partitions);
        if (complete != null && current.tables().has(site.deletedKeys())) {
            KeyLedger ledger = current.ledger();
            ledger.prune(
                    deletedBefore,
                    table -> new SyncBook(log, table)
                            .lowestRunning(ledger.bound(Bound.FLOOR, table))
                            .filter(complete.version()::isAfter)
                            .orElse(complete.version()));
        }
        flush();
    }

    @Override
    public void close() throws SQLException {
        log.close();
    }
}
