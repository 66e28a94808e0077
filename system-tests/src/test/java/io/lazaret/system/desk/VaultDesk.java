package io.lazaret.system.desk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.lazaret.store.alert.Alerts;
import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A desk with a stream of sales, a source named vault, and a clerk who may only work on sales. */
final class VaultDesk implements AutoCloseable {
    final TestLazaret lazaret;
    final TestDatabase warehouse;

    /** The first record, repair, replay, reveal and reconciliation are the vault's. */
    VaultDesk() {
        TestDatabase vault = TestPostgres.shared().database("source");
        warehouse = TestPostgres.shared().database("warehouse");
        vault.sql(
                "create table coffers (id int primary key, currency text, spare int); insert into coffers values (1, 'EURO'), (2, 'EUR')");
        lazaret = TestLazaret.builder()
                .source("vault", vault)
                .target("warehouse", warehouse)
                .contract("coffers", "{table: vault.public.coffers, fields: {currency: {format: currency}}}")
                .contract("sales", """
                        stream: sales
                        id_field: id
                        fields:
                          id: {mask: none}
                          email: {format: email}
                          price: {type: decimal}
                          total: {type: decimal}
                        rules:
                          - {code: UNDERPAID, must: total >= price}
                        """)
                .settings("""
                        lazaret.gates.defaults: false
                        lazaret.users.clerk: {roles: [approver:sal*, operator:sales, admin:sales], password: %s, tokens: [%s]}
                        """.formatted(TestLazaret.password("clerk"), TestLazaret.token("clerk")))
                .start();
        lazaret.awaitLive("vault");
        approve(as("approver")
                .post(
                        "/repairs",
                        Map.of(
                                "record_ids",
                                List.of(1),
                                "fields",
                                Map.of("currency", "EUR"),
                                "reason",
                                "For the vault")));
        as("support").post("/reveals", Map.of("record_ids", List.of(1), "reason", "For the vault"));
        as("ops").post("/reconciliations", Map.of("source", "vault"));
        vault.sql("alter table coffers drop column spare; update coffers set currency = 'USD' where id = 2");
        await().until(() -> !as("ops").get("/schema-changes").path("items").isEmpty());
        lazaret.bean(Alerts.class).raise("vault", "UNEXPLAINED_ROWS", "Rows of the vault differ.");
    }

    /** A sale that is underpaid, at least. */
    long hold(String id, String email) {
        String line = "{\"id\": \"%s\", \"email\": \"%s\", \"price\": 500, \"total\": 0}".formatted(id, email);
        String batch = as("clerk")
                .upload("/streams/sales/batches", "application/x-ndjson", line.getBytes(UTF_8))
                .ok()
                .path("id")
                .asString();
        return await().until(
                        () -> as("clerk")
                                .get("/quarantine?source_batch=" + batch)
                                .at("/items/0/id"),
                        JsonNode::isNumber)
                .asLong();
    }

    void approve(JsonNode repair) {
        as("second").post("/repairs/" + repair.path("id") + "/approval", Map.of("digest", repair.path("digest")));
    }

    String code(String user, String method, String path) {
        return as(user).send(method, path, null).json().path("code").asString();
    }

    RestClient as(String user) {
        return lazaret.as(user);
    }

    @Override
    public void close() {
        lazaret.close();
    }
}
