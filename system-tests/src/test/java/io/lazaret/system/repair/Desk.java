package io.lazaret.system.repair;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A shop, its warehouse, and the people at the desk between them. Tests share one, and keep to keys of their own. */
final class Desk implements AutoCloseable {
    private static final String ORDERS_CONTRACT = """
            table: shop.public.orders
            owner: billing
            fields:
              id: {mask: none}
              currency: {format: currency, mask: none}
              email: {format: email, lookup: true}
              total: {min: 0, mask: none}
            """;
    static final String SALES_CONTRACT = """
            stream: sales
            id_field: id
            fields:
              id: {type: string, required: true, mask: none}
              amount: {type: decimal, min: 0, mask: none}
            """;

    final TestDatabase shop = TestPostgres.shared().database("shop");
    final TestDatabase warehouse = TestPostgres.shared().database("warehouse");
    final TestLazaret lazaret;

    Desk(String repairSettings) {
        shop.sql("""
                create table orders (id bigint primary key, currency text, email text, total numeric default 1);
                insert into orders values (0, 'EUR')""");
        lazaret = TestLazaret.builder()
                .source("shop", shop)
                .target("warehouse", warehouse)
                .contract("orders", ORDERS_CONTRACT)
                .contract("sales", SALES_CONTRACT)
                .settings("lazaret: {gates: {defaults: false}, repairs: {%s}}".formatted(repairSettings))
                .start();
        lazaret.awaitLive("shop");
    }

    RestClient as(String user) {
        return lazaret.as(user);
    }

    /** Inserts an order with this currency, and gives the id of its held record. */
    long hold(long order, String currency) {
        shop.sql("insert into orders values (%d, '%s', 'buyer%1$d@example.com')".formatted(order, currency));
        return awaitHeld(order);
    }

    /** The ids of the held records of a run of orders, in the order of the records. */
    List<Long> holdAll(long first, long last, String currency) {
        shop.sql("insert into orders select g, '%s' from generate_series(%d, %d) g".formatted(currency, first, last));
        return await().until(
                        () -> as("support")
                                .get("/quarantine?source=shop&status=QUARANTINED&limit=1000")
                                .path("items")
                                .valueStream()
                                .filter(item -> Long.parseLong(item.path("key").asString()) >= first
                                        && Long.parseLong(item.path("key").asString()) <= last)
                                .map(item -> item.path("id").asLong())
                                .sorted()
                                .toList(),
                        ids -> ids.size() == last - first + 1);
    }

    long awaitHeld(long order) {
        return await().until(
                        () -> lookUp(order).at("/records/0"),
                        newest -> newest.path("status").asString().equals("QUARANTINED"))
                .path("id")
                .asLong();
    }

    JsonNode lookUp(long order) {
        return as("support")
                .post("/lookups", Map.of("source", "shop", "table", "public.orders", "key", List.of(order)));
    }

    /** Sends one line to the stream, and gives the id of its held record. */
    long holdSale(String line) {
        String batch = as("ops")
                .upload("/streams/sales/batches", "application/x-ndjson", line.getBytes(UTF_8))
                .ok()
                .path("id")
                .asString();
        return await().until(
                        () -> as("support")
                                .get("/quarantine?source_batch=" + batch)
                                .at("/items/0/id"),
                        JsonNode::isNumber)
                .asLong();
    }

    JsonNode record(long id) {
        return as("support").get("/quarantine/" + id);
    }

    JsonNode awaitStatus(long id, String status) {
        await().untilAsserted(() -> assertThat(record(id).path("status").asString())
                .as("%s", record(id))
                .isEqualTo(status));
        return record(id);
    }

    static Map<String, Object> proposal(List<Long> ids, String part, Object change) {
        return new HashMap<>(Map.of("record_ids", ids, part, change, "reason", "typo at the source"));
    }

    JsonNode propose(List<Long> ids, String part, Object change) {
        return as("approver").post("/repairs", proposal(ids, part, change));
    }

    JsonNode proposeCurrency(List<Long> ids, String currency) {
        return propose(ids, "fields", Map.of("currency", currency));
    }

    JsonNode approve(JsonNode repair) {
        return approve(repair, true);
    }

    JsonNode approve(JsonNode repair, boolean replay) {
        return as("second")
                .post(
                        "/repairs/" + repair.path("id") + "/approval",
                        Map.of("digest", repair.path("digest"), "replay", replay));
    }

    /** The counts that are above zero, once the replay has ended. */
    Map<String, Long> awaitEnd(long replay) {
        return await().until(
                        () -> as("ops").get("/replays/" + replay),
                        job -> job.path("finished_at").isString())
                .path("counts")
                .propertyStream()
                .filter(count -> count.getValue().asLong() > 0)
                .collect(Collectors.toMap(
                        Map.Entry::getKey, count -> count.getValue().asLong()));
    }

    static long replayOf(JsonNode approved) {
        return approved.at("/replays/0/id").asLong();
    }

    String currencyInWarehouse(long order) {
        return warehouse.value("select max(currency) from shop_public.orders where id = " + order);
    }

    @Override
    public void close() {
        lazaret.close();
    }
}
