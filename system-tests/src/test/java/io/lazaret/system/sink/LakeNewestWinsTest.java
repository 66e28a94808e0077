package io.lazaret.system.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.platform.config.DeleteMode;
import io.lazaret.platform.config.IcebergProperties;
import io.lazaret.sink.apply.BatchApplier;
import io.lazaret.sink.apply.Target;
import io.lazaret.sink.iceberg.IcebergTarget;
import io.lazaret.sink.iceberg.Indexes;
import io.lazaret.sink.iceberg.Site;
import io.lazaret.sink.iceberg.storage.Lake;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLake;
import io.lazaret.system.kit.TestPostgres;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.util.ByteBuffers;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Two replicas take turns to apply random histories to Iceberg tables. Their catalog fails before commits and after
 * them, and they forget deleted keys and snapshots as early as they may. {@code -Dseeds=200} looks harder.
 */
class LakeNewestWinsTest {
    private static final TestDatabase store = TestPostgres.shared().database("lake_store");

    @BeforeAll
    static void migrate() {
        Flyway.configure()
                .dataSource(
                        store.url(),
                        store.database().username(),
                        store.database().password())
                .load()
                .migrate();
    }

    @Test
    void theLakeEndsAsTheSourceOrWithItsLastGoodRows() throws SQLException {
        soItDoesForOtherHistories(2);
    }

    static IntStream seeds() {
        return IntStream.range(3, 3 + Integer.getInteger("seeds", 9));
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("seeds")
    void soItDoesForOtherHistories(int seed) throws SQLException {
        try (var run = new Run(seed)) {
            run.deliverEverything();
            run.assertRowsAndHolds();
            run.assertNoTwoStatesOfAKeyOverlap();
            run.assertReceipts();
            run.assertEverythingIsReportedOnce();
        }
    }

    private static final class Run extends ShakyRoute implements AutoCloseable {
        private final Path folder = Scratch.folder("lake");
        private final TestLake observer = TestLake.in(store.database(), folder);
        private static final TableSchema SHAPE = new TableSchema(
                TABLE,
                1,
                List.of(
                        new Column("id", "integer", "integer", false),
                        new Column("part", "numeric(3,0)", "numeric(3,0)", false),
                        new Column("v", "text", "text", true)),
                List.of("id"));
        private final Site site;
        private final Target[] replicas = new Target[2];
        private final Indexes[] indexes = {new Indexes(folder), new Indexes(folder)};
        private final Map<Object, Version> highestSeen = new HashMap<>();
        private Instant now = Instant.now();

        Run(int seed) {
            super(seed, "lake", SHAPE, List.of(DeleteMode.values()).get(seed % 3));
            var settings = new IcebergProperties(
                    folder.toString(), null, null, Duration.ofSeconds(1), Duration.ofSeconds(1), List.of());
            var lake = new Lake(settings, () -> TestLake.initialized(new FailingCatalog(), store.database(), folder));
            site = new Site(lake, "test", source, table -> new TableName(source, table.name()));
            store.sql("insert into reader_offset select 'sink.lake.%s', generate_series(0, %d), 'id', 0"
                    .formatted(source, History.PARTITIONS - 1));
        }

        private final class FailingCatalog extends JdbcCatalog {
            @Override
            protected TableOperations newTableOps(TableIdentifier name) {
                TableOperations real = super.newTableOps(name);
                return (TableOperations) Proxy.newProxyInstance(
                        getClass().getClassLoader(),
                        new Class<?>[] {TableOperations.class},
                        (proxy, method, arguments) -> {
                            int odds = method.getName().equals("commit") ? 16 : NEVER;
                            try {
                                maybeCrash(odds);
                                Object result = method.invoke(real, arguments);
                                maybeCrash(odds);
                                return result;
                            } catch (InvocationTargetException e) {
                                throw e.getCause();
                            }
                        });
            }
        }

        private Target replica(int number) throws SQLException {
            if (replicas[number] == null) {
                InstantSource clock = () -> now;
                replicas[number] = new IcebergTarget(
                        site,
                        store.database(),
                        this,
                        indexes[number],
                        loss -> {
                            throw new AssertionError(loss);
                        },
                        clock.withZone(ZoneOffset.UTC));
            }
            return replicas[number];
        }

        private int[] storedOffsets() {
            return store
                    .rows("select next_offset from reader_offset where reader = 'sink.lake.%s' order by partition"
                            .formatted(source))
                    .stream()
                    .mapToInt(Integer::parseInt)
                    .toArray();
        }

        void deliverEverything() throws SQLException {
            mayCrash = true;
            for (int[] offsets = storedOffsets(); !isAtEnd(offsets); offsets = storedOffsets()) {
                int replica = dice.nextInt(replicas.length);
                try {
                    for (int batches = 1 + dice.nextInt(3); batches > 0; batches--) {
                        deliverSome(replica(replica), offsets);
                    }
                    report(replica);
                    if (dice.nextInt(3) == 0) {
                        replica(replica).prune(History.PARTITIONS, now.plus(Duration.ofDays(1)));
                    }
                } catch (Crash crash) {
                    replicas[replica].close();
                    replicas[replica] = null;
                    if (dice.nextBoolean()) {
                        indexes[replica].close();
                    }
                }
                assertNoRowWentBack();
            }
            mayCrash = false;
            report(0);
        }

        private void deliverSome(Target target, int[] offsets) throws SQLException {
            Delivery delivery = nextFrom(offsets);
            delivery.advance(offsets);
            new BatchApplier(this, target)
                    .apply(
                            delivery.batch(),
                            delivery.messages().stream()
                                    .map(Run::withNanIfRefused)
                                    .toList());
        }

        private static Message withNanIfRefused(Message message) {
            return message instanceof Change change
                            && change.after() != null
                            && change.after().value("v").startsWith(History.REFUSED)
                    ? change.withAfter(new Row(change.after().names(), new String[] {
                        change.key().value(0), "NaN", change.after().value("v")
                    }))
                    : message;
        }

        private void report(int replica) throws SQLException {
            now = now.plus(Duration.ofHours(1));
            if (dice.nextInt(4) == 0) {
                // Not waiting for a row that the turn has locked, it makes the other tables due for cleaning.
                store.sql(
                        "update lake_table set tended_at = '-infinity' where ctid in (select ctid from lake_table for update skip locked)");
            }
            replica(replica).report(History.PARTITIONS, this::take);
        }

        private void assertNoRowWentBack() {
            List<Object> keys = observer.read(source + ".t", row -> {
                Version version = Version.fromBytes(ByteBuffers.toByteArray((ByteBuffer) row.getField("_lz_version")));
                assertThat(version)
                        .isGreaterThanOrEqualTo(highestSeen.getOrDefault(row.getField("id"), Version.ORIGIN));
                highestSeen.put(row.getField("id"), version);
                return row.getField("id");
            });
            assertThat(keys).doesNotHaveDuplicates();
        }

        void assertRowsAndHolds() {
            var rows = new HashMap<Integer, String>();
            observer.read(source + ".t", row -> rows.put((Integer) row.getField("id"), (String) row.getField("v")));
            List<String> held = observer.rows("lazaret.holds_" + source, "key_id");
            history.assertOutcome(rows, key -> held.contains(history.keyOf(key).text()), quarantined, receipts);
        }

        void assertNoTwoStatesOfAKeyOverlap() {
            if (deletes == DeleteMode.HISTORY) {
                record State(Object id, OffsetDateTime from, OffsetDateTime to) {}
                List<State> states = observer.read(
                        source + ".t_history",
                        row -> new State(
                                row.getField("id"), (OffsetDateTime) row.getField("_lz_valid_from"), (OffsetDateTime)
                                        row.getField("_lz_valid_to")));
                assertThat(states)
                        .isNotEmpty()
                        .allSatisfy(state -> assertThat(states)
                                .filteredOn(other -> other.id().equals(state.id())
                                        && other.from().isBefore(state.to())
                                        && state.from().isBefore(other.to()))
                                .hasSizeLessThan(2));
            }
        }

        void assertReceipts() {
            history.assertReceipts(observer.rows("lazaret.holds_" + source, "key_id"), receipts);
        }

        @Override
        public void close() throws SQLException {
            for (int i = 0; i < replicas.length; i++) {
                if (replicas[i] != null) {
                    replicas[i].close();
                }
                indexes[i].close();
            }
            site.lake().close();
            observer.close();
        }
    }
}
