package io.lazaret.system.proof;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class LedgerTest {
    @AutoClose
    static Proof proof;

    @BeforeAll
    static void start() {
        proof = new Proof(
                "create table orders (id int primary key, currency text); insert into orders values (1, 'EUR'), (2, 'EUR')",
                lazaret -> lazaret.contract(
                                "orders",
                                "table: shop.public.orders\nfields: {id: {mask: none}, currency: {format: currency, mask: none}}")
                        .contract("sales", """
                                stream: sales
                                id_field: id
                                fields: {id: {type: string, required: true, mask: none}, amount: {type: integer, min: 0, mask: none}}
                                owner: billing
                                rules: [{code: FREE, must: amount != 0, action: drop, accepted_by: billing}]""")
                        .settings("lazaret: {gates: {defaults: false}}"));
    }

    @Test
    void changesAddUpAfterValidationHasSentThemTwice() {
        proof.warehouse.sql("alter table shop_public.orders add check (id <> 5)");
        proof.lazaret
                .store()
                .sql("alter table validation_count add constraint outage check (source <> 'shop') not valid");
        proof.shop.sql(
                "insert into orders values (3, 'USD'), (4, 'EURO'), (5, 'EUR'); delete from orders where id = 1");
        await().until(() -> line("shop", "CHANGES").contains("resent"));
        proof.lazaret.store().sql("alter table validation_count drop constraint outage");
        proof.decide(proof.awaitHeld("shop", "4"), "fields", Map.of("currency", "EUR"), "REPLAYED");

        await().untilAsserted(() ->
                assertThat(line("shop", "CHANGES")).matches("intake 4, applied 2, held 2, resent \\d+, repaired 1"));
        assertThat(line("shop", "SYNCED_ROWS")).isEqualTo("intake 2, applied 2");
    }

    @Test
    void eventsAddUpAfterValidationHasFailedToCommit() {
        proof.lazaret
                .store()
                .sql("alter table validation_count add constraint outage check (source <> 'sales') not valid");
        String sales = """
                {"id": "a", "amount": 1}
                {"id": "a", "amount": 1}
                {"id": "b", "amount": -1}
                {"id": "c", "amount": 0}
                {"id": "d", "amount": 4}
                """;
        proof.ops()
                .upload("/streams/sales/batches", "application/x-ndjson", sales.getBytes(UTF_8))
                .ok();
        proof.warehouse.awaitValue("select count(*) from events.sales", "2");
        proof.lazaret.store().sql("alter table validation_count drop constraint outage");
        proof.decide(proof.awaitHeld("sales", "b"), "fields", Map.of("amount", "2"), "REPLAYED");

        await().untilAsserted(() -> assertThat(line("sales", "EVENTS"))
                .isEqualTo("intake 5, applied 2, duplicate 1, held 1, dropped 1, repaired 1"));
        assertThat(proof.lazaret.cli("ledger", "sales").out())
                .containsPattern("sales +EVENTS +warehouse +5 +2 +0 +1 +1 +1 +0 +0 +0 +1");
    }

    /** The counts that are above zero, over all days. */
    private static String line(String source, String kind) {
        var sums = new LinkedHashMap<String, Long>();
        proof.ops()
                .get("/ledger?source=" + source)
                .path("items")
                .valueStream()
                .filter(line -> line.path("kind").asString().equals(kind))
                .flatMap(JsonNode::propertyStream)
                .filter(count -> count.getValue().isNumber() && count.getValue().asLong() > 0)
                .forEach(count -> sums.merge(count.getKey(), count.getValue().asLong(), Long::sum));
        return sums.entrySet().stream()
                .map(sum -> sum.getKey() + " " + sum.getValue())
                .collect(joining(", "));
    }
}
