package io.lazaret.system.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Operation;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.platform.config.DeleteMode;
import io.lazaret.platform.kafka.Topic;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.platform.pg.Sql;
import io.lazaret.sink.apply.BatchApplier;
import io.lazaret.sink.apply.Refusal;
import io.lazaret.sink.apply.Report;
import io.lazaret.sink.apply.Target;
import io.lazaret.sink.postgres.PostgresTarget;
import io.lazaret.store.delivery.TargetCounts;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Two replicas apply random histories to a real target, in random batches, with partitions far apart, with crashes, and
 * forgetting deleted keys as early as they may. {@code -Dseeds=500} looks harder.
 */
class NewestWinsTest {
    private static final TestDatabase dw = TestPostgres.shared().database("newest_wins");
    private static final TableName TABLE = new TableName("public", "t");
    private static final int STEPS = 220;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 18));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theTargetEndsAsTheSourceOrWithItsLastGoodRows(int seed) throws SQLException {
        try (var run = new Run(seed)) {
            run.deliverEverything();
            run.assertRowsAndHolds();
            run.assertNoTwoStatesOfAKeyOverlap();
            run.assertReceipts();
            run.assertEverythingIsCountedOnce();
        }
    }

    private static final class Crash extends RuntimeException {}

    private static final class Run implements PlainRoute, AutoCloseable {
        private final String source;
        private final Random dice;
        private final TableSchema shape;
        private final History history;
        private final DeleteMode deletes;
        private final Connection observer = dw.connect();
        private final Target[] replicas = new Target[2];
        private final int[] offsets = new int[History.PARTITIONS];
        private final Map<String, Version> receipts = new HashMap<>();
        private final Map<Integer, Version> highestSeen = new HashMap<>();
        private final Set<Long> arrivedSyncs = new HashSet<>();
        private final Set<Version> quarantined = new HashSet<>();
        private final Map<TargetCounts.Scope, Long> counted = new HashMap<>();
        private boolean mayCrash;

        Run(int seed) throws SQLException {
            source = "s" + seed;
            dice = new Random(seed * 0x9E3779B97F4A7C15L);
            // A typed key, a typed pair, and a key that is indexed by its text.
            String idType = seed % 3 == 2 ? "numeric" : "integer";
            shape = new TableSchema(
                    TABLE,
                    1,
                    List.of(
                            new Column("id", idType, idType, false),
                            new Column("part", "bigint", "bigint", false),
                            new Column("v", "text", "text", true)),
                    seed % 3 == 1 ? List.of("id", "part") : List.of("id"));
            deletes = List.of(DeleteMode.values()).get(seed / 3 % 3);
            history = new History(source, shape, dice, STEPS);
            replica(0);
            for (int partition = 0; partition < History.PARTITIONS; partition++) {
                Sql.execute(observer, "insert into lazaret.offsets values (?, ?, 'id', 0)", source, partition);
            }
            var create = new Marker(Marker.Kind.TRUNCATED, source, TABLE, 1, Version.ORIGIN, Instant.EPOCH, 0, null);
            apply(
                    0,
                    List.of(new TopicBatch.Entry(0, 0, null, new byte[0], new RecordHeaders())),
                    List.of(create),
                    List.of());
            Sql.execute(observer, "alter table %s.t add check (v not like '%s%%')".formatted(source, History.REFUSED));
        }

        private Target replica(int number) throws SQLException {
            if (replicas[number] == null) {
                replicas[number] = PostgresTarget.open(
                        dw.database(), this, table -> new TableName(source, table.name()), loss -> {});
            }
            return replicas[number];
        }

        private void apply(
                int replica, List<TopicBatch.Entry> entries, List<Message> messages, List<TopicBatch.Advance> advances)
                throws SQLException {
            var batch = new TopicBatch(new Topic("valid", "id", History.PARTITIONS), entries, advances);
            new BatchApplier(this, replica(replica)).apply(batch, messages);
        }

        void deliverEverything() throws SQLException {
            mayCrash = true;
            while (IntStream.range(0, History.PARTITIONS)
                    .anyMatch(p -> offsets[p] < history.partitions.get(p).size())) {
                int replica = dice.nextInt(replicas.length);
                try {
                    deliverSome(replica);
                    if (dice.nextInt(3) == 0) {
                        replica(replica).report(History.PARTITIONS, this::take);
                    }
                    if (dice.nextInt(3) == 0) {
                        replica(replica).prune(History.PARTITIONS, Instant.now().plus(Duration.ofDays(1)));
                    }
                } catch (Crash crash) {
                    replicas[replica].close();
                    replicas[replica] = null;
                }
                assertNoRowWentBack();
            }
            mayCrash = false;
            replica(0).report(History.PARTITIONS, this::take);
        }

        private void deliverSome(int replica) throws SQLException {
            var entries = new ArrayList<TopicBatch.Entry>();
            var messages = new ArrayList<Message>();
            var advances = new ArrayList<TopicBatch.Advance>();
            for (int partition = 0; partition < History.PARTITIONS; partition++) {
                List<Message> log = history.partitions.get(partition);
                int end = Math.min(log.size(), offsets[partition] + Math.max(0, dice.nextInt(30) - 13));
                for (int offset = offsets[partition]; offset < end; offset++) {
                    entries.add(new TopicBatch.Entry(partition, offset, null, new byte[0], new RecordHeaders()));
                    messages.add(log.get(offset));
                }
                advances.add(new TopicBatch.Advance(partition, offsets[partition], end));
            }
            apply(replica, entries, messages, advances);
            advances.forEach(advance -> offsets[advance.partition()] = (int) advance.to());
            if (!entries.isEmpty() && dice.nextInt(20) == 0) {
                int stale = 1 - replica;
                assertThatThrownBy(() -> apply(stale, entries, messages, advances))
                        .hasMessageContaining("Another replica");
                replicas[stale].close();
                replicas[stale] = null;
            }
        }

        private void maybeCrash(int odds) {
            if (mayCrash && dice.nextInt(odds) == 0) {
                throw new Crash();
            }
        }

        private void take(Report report) {
            maybeCrash(8);
            report.receipts()
                    .forEach(receipt -> receipts.merge(
                            new String(receipt.keyHash(), UTF_8),
                            receipt.version(),
                            BinaryOperator.maxBy(Comparator.naturalOrder())));
            arrivedSyncs.addAll(report.arrivedSyncs());
            report.totals()
                    .forEach((scope, total) -> counted.put(
                            scope, total.applied() + total.superseded() + total.duplicate() + total.refused()));
        }

        private void assertNoRowWentBack() throws SQLException {
            for (var row : Sql.query(
                    observer,
                    "select id, _lz_version from %s.t".formatted(source),
                    found -> Map.entry(found.getInt(1), Version.fromBytes(found.getBytes(2))))) {
                assertThat(row.getValue())
                        .as("key " + row.getKey())
                        .isGreaterThanOrEqualTo(highestSeen.getOrDefault(row.getKey(), Version.ORIGIN));
                highestSeen.put(row.getKey(), row.getValue());
            }
        }

        void assertRowsAndHolds() throws SQLException {
            var rows = new HashMap<Integer, String>();
            Sql.query(
                            observer,
                            "select id, v from %s.t".formatted(source),
                            row -> Map.entry(row.getInt(1), row.getString(2)))
                    .forEach(row ->
                            assertThat(rows.put(row.getKey(), row.getValue())).isNull());
            List<Integer> held = Sql.query(
                    observer,
                    "select (key ->> 'id')::int from lazaret.holds where source = ?",
                    row -> row.getInt(1),
                    source);
            history.assertOutcome(rows, held::contains, quarantined, receipts);
        }

        void assertNoTwoStatesOfAKeyOverlap() {
            if (deletes == DeleteMode.HISTORY) {
                assertThat(dw.rows("select id from %s.t_history".formatted(source)))
                        .isNotEmpty();
                assertThat(dw.rows("""
                        select s, id from generate_series(0, %d) s, lazaret.as_of(null::%s.t, to_timestamp(s))
                        group by 1, 2 having count(*) > 1""".formatted(2 * STEPS, source))).isEmpty();
            }
        }

        void assertReceipts() throws SQLException {
            List<String> standing = Sql.query(
                    observer,
                    "select key_id from lazaret.held_keys join lazaret.tables on number = table_number where source = ?",
                    row -> row.getString(1),
                    source);
            history.assertReceipts(standing, receipts);
            assertThat(arrivedSyncs).isEqualTo(history.endedSyncs);
        }

        void assertEverythingIsCountedOnce() {
            assertThat(counted.entrySet().stream()
                            .collect(Collectors.groupingBy(
                                    total -> total.getKey().synced(), Collectors.summingLong(Map.Entry::getValue))))
                    .isEqualTo(history.partitions.stream()
                            .flatMap(List::stream)
                            .filter(Change.class::isInstance)
                            .collect(Collectors.groupingBy(
                                    change -> ((Change) change).operation() == Operation.READ, Collectors.counting())));
        }

        @Override
        public String source() {
            return source;
        }

        @Override
        public String target() {
            return "warehouse";
        }

        @Override
        public DeleteMode deletes(TableName table) {
            return deletes;
        }

        @Override
        public TableSchema shape(TableName table, int version) {
            maybeCrash(150);
            return shape;
        }

        @Override
        public void quarantine(List<Refusal> refusals) {
            maybeCrash(8);
            refusals.forEach(refusal -> quarantined.add(((Change) refusal.message()).version()));
            maybeCrash(8);
        }

        @Override
        public void close() throws SQLException {
            observer.close();
            for (Target replica : replicas) {
                if (replica != null) {
                    replica.close();
                }
            }
        }
    }
}
