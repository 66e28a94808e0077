package io.lazaret.system.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestKafka;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Which tables and columns flow, under which key and name, and to which target. */
class TableChoiceTest {
    private static final TestDatabase shop = TestPostgres.shared().database("shop");
    private static final TestDatabase warehouse = TestPostgres.shared().database("dw");
    private static final TestDatabase finance = TestPostgres.shared().database("finance");

    @AutoClose
    private static TestLazaret lazaret;

    @BeforeAll
    static void start() {
        shop.sql("""
                create table customers (id int primary key, name text, card text);
                insert into customers values (1, 'first', 'card-by-sync');
                create table typo (id int primary key, card text);
                insert into typo values (1, 'card-by-typo');
                create table invoices (id int primary key);
                create table other_invoices (id int primary key);
                insert into invoices values (1);
                create table scratch_a (id int primary key);
                create table seats (seat int primary key deferrable, guest text);
                create table visits (page text, meta json);
                alter table seats replica identity full;
                alter table visits replica identity full;
                insert into seats values (1, 'p'), (2, 'q');
                insert into visits values ('home', '{}'), ('home', '{}'), ('cart', null);
                create table fickle (id int primary key, v int);
                insert into fickle values (1, 0);
                create table files (id int primary key, hits int, body text);
                alter table files alter body set storage external;
                insert into files values (1, 0, repeat('a', 3000000)), (2, 0, 'small');
                create table old (id int primary key);""");
        lazaret = TestLazaret.builder()
                .source("shop", shop)
                .target("warehouse", warehouse)
                .target("finance", finance)
                .settings("""
                lazaret.sources.shop:
                  exclude: [public.scratch_*]
                  max-row-size: 2MB
                  options:
                    - {table: public.*, targets: [warehouse]}
                    - {table: public.customers, exclude-columns: [card]}
                    - {table: public.typo, exclude-columns: [crad]}
                    - {table: public.*invoices, target-name: books.bills, targets: [finance]}
                    - {table: public.seats, key: [seat]}
                    - {table: public.visits, key: ["*"]}""")
                .start();
        lazaret.awaitLive("shop");
    }

    @Test
    void anExcludedColumnNeverReachesKafkaEvenIfItsNameIsMisspelt() {
        shop.sql(
                "insert into typo values (2, 'card-by-typo'); insert into customers values (2, 'second', 'card-by-stream')");

        warehouse.awaitValue(
                "select string_agg(c::text, ' ' order by id) from (select id, name from shop_public.customers) c",
                "(1,first) (2,second)");
        assertThat(rawTopic()).contains("first", "second").doesNotContain("card-by");
        assertThat(Statuses.awaitTable(lazaret, "shop", "public.typo", "REFUSED")
                        .path("cause")
                        .asString())
                .contains("crad");
    }

    @Test
    void aTableGoesUnderItsChosenNameToItsChosenTargetAndNoOtherTakesThatName() {
        finance.awaitValue("select id from books.bills", "1");

        assertThat(warehouse.value("select to_regclass('books.bills')")).isNull();
        assertThat(finance.value("select to_regclass('shop_public.customers')")).isNull();
        assertThat(Statuses.awaitTable(lazaret, "shop", "public.other_invoices", "REFUSED")
                        .path("cause")
                        .asString())
                .contains("taken by shop.public.invoices");
        assertThat(shop.rows("select tablename from pg_publication_tables"))
                .contains("invoices")
                .doesNotContain("scratch_a", "other_invoices", "typo");
    }

    @Test
    void aSwapUnderADeferrableKeyLosesNeitherRow() {
        shop.sql("update seats set seat = 3 - seat");

        warehouse.awaitValue("select string_agg(seat || guest, ' ' order by seat) from shop_public.seats", "1q 2p");
    }

    @Test
    void aRowKeyedByAllColumnsStaysWhileItsTwinDoes() {
        shop.sql("""
                delete from visits where ctid = (select min(ctid) from visits where page = 'home');
                update visits set page = 'paid' where page = 'cart'""");

        warehouse.awaitValue("select string_agg(page, ' ' order by page) from shop_public.visits", "home paid");
    }

    @Test
    void aTableThatLosesItsKeyIsUnpublishedAndCatchesUpWhenItHasOneAgain() {
        shop.sql("alter table fickle drop constraint fickle_pkey");
        assertThat(Statuses.awaitTable(lazaret, "shop", "public.fickle", "REFUSED")
                        .path("cause")
                        .asString())
                .contains("add primary key", "replica identity full");

        shop.sql("update fickle set v = 1");
        shop.sql("alter table fickle add primary key (id)");

        warehouse.awaitValue("select v from shop_public.fickle", "1");
    }

    @Test
    void aRowOverTheLimitIsHeldByItsKeyAndStallsNothing() {
        shop.sql("""
                insert into files values (3, 0, repeat('b', 3000000)), (4, 0, repeat('c', 1500000));
                update files set hits = 1 where id in (2, 4)""");

        warehouse.awaitValue(
                "select string_agg(concat_ws(':', id, hits, length(body)), ' ' order by id) from shop_public.files",
                "2:1:5 4:1:1500000");
        await().until(() -> lazaret.as("support")
                        .get("/quarantine?source=shop&status=QUARANTINED")
                        .path("total")
                        .asInt()
                == 2);
    }

    @Test
    void aRetiredTableDrainsAndLeavesThePublicationUntilItIsSyncedAgain() {
        shop.sql("insert into old values (1)");
        assertThat(lazaret.cli("source", "retire", "shop", "--table", "public.old")
                        .out())
                .contains("public.old is RETIRED");

        shop.awaitValue("select count(*) from pg_publication_tables where tablename = 'old'", "0");
        warehouse.awaitValue("select id from shop_public.old", "1");

        shop.sql("insert into old values (2)");
        lazaret.as("ops").post("/sources/shop/syncs", Map.of("tables", List.of("public.old")));
        warehouse.awaitValue("select count(*) from shop_public.old", "2");
    }

    private static String rawTopic() {
        try (var consumer = new KafkaConsumer<>(
                Map.<String, Object>of("bootstrap.servers", TestKafka.address()),
                new StringDeserializer(),
                new StringDeserializer())) {
            String topic = lazaret.name() + ".raw.shop";
            var partitions = consumer.partitionsFor(topic).stream()
                    .map(info -> new TopicPartition(topic, info.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            var text = new StringBuilder();
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofMillis(100))
                        .forEach(record -> text.append(record.key()).append(record.value()));
            }
            return text.toString();
        }
    }
}
