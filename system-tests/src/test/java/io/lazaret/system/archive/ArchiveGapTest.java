package io.lazaret.system.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestKafka;
import io.lazaret.system.kit.TestLazaret;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Readers that fall behind Kafka's retention. The sink runs apart, so that it can be away. */
@Tag("slow")
class ArchiveGapTest {
    @AutoClose
    static ArchivedShop world;

    @AutoClose
    static TestLazaret sink;

    @BeforeAll
    static void start() {
        world = new ArchivedShop(
                "lazaret.archive.segment-age: 1s",
                Set.of(Service.CAPTURE, Service.VALIDATION, Service.REPLAY, Service.API),
                "orders",
                "stock",
                "carts");
        sink = world.lazaret.replica(Service.SINK);
        world.lazaret.awaitLive("shop");
    }

    @Test
    void validationReadsOnFromTheArchiveAndCountsEachRecordOnce() throws Exception {
        TestDatabase store = world.lazaret.store();
        world.ops().post("/sources/shop/pause", Map.of("reason", "a long holiday"));
        world.shop.sql("insert into carts select generate_series(1, 50); delete from carts where id > 40");
        await().until(() ->
                world.export("'source': 'shop', 'table': 'public.carts', 'time_from': '2000-01-01T00:00:00Z'")
                                .size()
                        == 61);
        expire(
                "raw.shop",
                store.rows("select next_offset from reader_offset where reader = 'archive.shop' order by partition"));

        world.ops().post("/sources/shop/resume", Map.of("reason", "back"));

        world.warehouse.awaitValue("select count(*) || ' up to ' || max(id) from shop_public.carts", "40 up to 40");
        store.awaitValue("select sum(records) from validation_count where table_id = 'public.carts'", "60");
        store.awaitValue("select count(*) > 0 from audit_entry where action = 'GAP_READ_FROM_ARCHIVE'", "t");
        world.lazaret.awaitLive("shop");
    }

    @Test
    void anIdleSourceMovesItsOffsetsAndWritesNoFile() {
        TestDatabase store = world.lazaret.store();
        world.export("'source': 'shop'");
        String segments = store.value("select count(*) from archive_segment where source = 'shop'");
        String offsets = "select sum(next_offset) from reader_offset where reader = 'archive.shop'";
        String before = store.value(offsets);

        await().until(() -> !store.value(offsets).equals(before));

        assertThat(store.value("select count(*) from archive_segment where source = 'shop'"))
                .isEqualTo(segments);
    }

    @Test
    void aReplayClosesATargetsGap() throws Exception {
        TestDatabase store = world.lazaret.store();
        world.shop.sql(
                "insert into orders select generate_series(1, 9); insert into stock select generate_series(1, 9)");
        world.send("'id': 'a', 'amount': 1");
        world.lazaret.awaitEqual("shop", world.warehouse);
        world.warehouse.awaitValue("select sum(amount) from events.sales", "1");
        sink.stop();
        world.shop.sql(
                "update orders set note = 'missed' where id < 5; delete from orders where id = 9; truncate stock; insert into stock values (20)");
        world.settle(
                world.held(() -> world.shop.sql("insert into orders values (10, 'EURO')")),
                "'fields': {'currency': 'EUR'}",
                "REPLAYING");
        String batch = world.send("'id': 'b', 'amount': 20", "'id': 'c', 'amount': 300")
                .path("id")
                .asString();
        store.awaitValue("select state from replay_task", "SENT");
        store.awaitValue("select sum(records) from validation_count where source = 'sales'", "3");
        expire("valid.shop", List.of("-1", "-1", "-1"));
        expire("valid.sales", List.of("-1", "-1", "-1"));
        world.shop.sql("update orders set note = 'later' where id = 1");
        sink.start();
        store.awaitValue("select count(*) from obstacle where kind = 'HALT'", "2");

        long sales = world.startReplay("'source': 'sales', 'close_gap': true");
        CliResult shop = world.lazaret.cli("replay", "archive", "shop", "--close-gap", "--wait");

        assertThat(shop.exitCode()).as("%s", shop).isZero();
        assertThat(shop.out()).doesNotContain("RUNNING: no records.").contains("is DONE");
        assertThat(world.awaitEnd(sales).path("closes_gap_of")).hasToString("[\"sink.warehouse\"]");
        world.lazaret.awaitLive("shop");
        store.awaitValue("select status from held_record", "REPLAYED");
        world.warehouse.awaitValue("select sum(amount) from events.sales", "321");
        store.awaitValue("select sum(applied) from target_count where batch = '%s'".formatted(batch), "2");
        world.shop.sql("update orders set currency = 'EUR' where id = 10");
        world.lazaret.awaitEqual("shop", world.warehouse);
        assertThat(world.ops().get("/alerts").toString()).doesNotContain("TOPIC_GAP");
    }

    /** Deletes what lies below each partition's offset, as retention does. -1 is its end. */
    private static void expire(String topic, List<String> offsets) throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", TestKafka.address()))) {
            admin.deleteRecords(IntStream.range(0, offsets.size())
                            .boxed()
                            .collect(Collectors.toMap(
                                    partition -> new TopicPartition(world.lazaret.name() + "." + topic, partition),
                                    partition -> RecordsToDelete.beforeOffset(Long.parseLong(offsets.get(partition))))))
                    .all()
                    .get();
        }
    }
}
