package io.lazaret.system.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.core.event.Marker;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.platform.config.DeleteMode;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.platform.pg.Sql;
import io.lazaret.sink.apply.BatchApplier;
import io.lazaret.sink.apply.Target;
import io.lazaret.sink.postgres.PostgresTarget;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
            run.assertEverythingIsReportedOnce();
        }
    }

    private static final class Run extends ShakyRoute implements AutoCloseable {
        private final Connection observer = dw.connect();
        private final Target[] replicas = new Target[2];
        private final int[] offsets = new int[History.PARTITIONS];
        private final Map<Integer, Version> highestSeen = new HashMap<>();

        Run(int seed) throws SQLException {
            super(seed, "warehouse", shapeOf(seed), List.of(DeleteMode.values()).get(seed / 3 % 3));
            replica(0);
            for (int partition = 0; partition < History.PARTITIONS; partition++) {
                Sql.execute(observer, "insert into lazaret.offsets values (?, ?, 'id', 0)", source, partition);
            }
            var create = new Marker(Marker.Kind.TRUNCATED, source, TABLE, 1, Version.ORIGIN, Instant.EPOCH, 0, null);
            apply(
                    0,
                    new Delivery(
                            new TopicBatch(
                                    TOPIC,
                                    List.of(new TopicBatch.Entry(0, 0, null, new byte[0], new RecordHeaders())),
                                    List.of()),
                            List.of(create)));
            Sql.execute(observer, "alter table %s.t add check (v not like '%s%%')".formatted(source, History.REFUSED));
        }

        /** A typed key, a typed pair, and a key that is indexed by its text. */
        private static TableSchema shapeOf(int seed) {
            String idType = seed % 3 == 2 ? "numeric" : "integer";
            return new TableSchema(
                    TABLE,
                    1,
                    List.of(
                            new Column("id", idType, idType, false),
                            new Column("part", "bigint", "bigint", false),
                            new Column("v", "text", "text", true)),
                    seed % 3 == 1 ? List.of("id", "part") : List.of("id"));
        }

        private Target replica(int number) throws SQLException {
            if (replicas[number] == null) {
                replicas[number] = PostgresTarget.open(
                        dw.database(), this, table -> new TableName(source, table.name()), loss -> {});
            }
            return replicas[number];
        }

        private void apply(int replica, Delivery delivery) throws SQLException {
            new BatchApplier(this, replica(replica)).apply(delivery.batch(), delivery.messages());
        }

        void deliverEverything() throws SQLException {
            mayCrash = true;
            while (!isAtEnd(offsets)) {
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
            Delivery delivery = nextFrom(offsets);
            apply(replica, delivery);
            delivery.advance(offsets);
            if (!delivery.messages().isEmpty() && dice.nextInt(20) == 0) {
                int stale = 1 - replica;
                assertThatThrownBy(() -> apply(stale, delivery)).hasMessageContaining("Another replica");
                replicas[stale].close();
                replicas[stale] = null;
            }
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
