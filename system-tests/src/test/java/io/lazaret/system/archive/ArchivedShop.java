package io.lazaret.system.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A shop and a stream with their archive, and the steps that the archive's stories share. */
final class ArchivedShop implements AutoCloseable {
    static final String RULES = "table: shop.public.%s\nfields:\n  currency: {format: currency, mask: none}\n";

    final TestDatabase shop = TestPostgres.shared().database("shop");
    final TestDatabase warehouse = TestPostgres.shared().database("warehouse");
    final TestLazaret lazaret;

    /** Every table has an id, a currency and a note. Only {@code orders} has rules. */
    ArchivedShop(String settings, Set<Service> services, String... tables) {
        for (String table : tables) {
            shop.sql("create table %s (id int primary key, currency text default 'EUR', note text)".formatted(table));
        }
        lazaret = TestLazaret.builder()
                .source("shop", shop)
                .target("warehouse", warehouse)
                .contract("orders", RULES.formatted("orders"))
                .contract(
                        "sales",
                        "stream: sales\nid_field: id\nfields:\n  id: {type: string, required: true}\n  amount: {type: integer, min: 1}\n")
                .settings("lazaret.users.auditor: {roles: [raw_archive], tokens: [%s]}"
                        .formatted(TestLazaret.token("auditor")))
                .settings(settings)
                .only(services.toArray(Service[]::new))
                .start();
    }

    RestClient ops() {
        return lazaret.as("ops");
    }

    /** Takes the fields of a request as JSON with single quotes. */
    static String json(String fields) {
        return "{" + fields.replace('\'', '"') + "}";
    }

    /** The lines of an export, with its end. */
    List<JsonNode> export(String fields) {
        RestClient.Reply reply =
                lazaret.as("auditor").send("POST", "/archive/exports", json("'reason': 'an audit', " + fields));
        assertThat(reply.status()).as(reply.text()).isEqualTo(200);
        return reply.text().lines().map(JsonMapper.shared()::readTree).toList();
    }

    long startReplay(String fields) {
        return ops().post("/replays", json("'kind': 'archive', " + fields))
                .path("id")
                .asLong();
    }

    JsonNode awaitEnd(long replay) {
        return await().until(() -> ops().get("/replays/" + replay), job -> job.hasNonNull("finished_at"));
    }

    /** Runs a replay until the warehouse has reported every record that it sent. */
    JsonNode replay(String fields) {
        long id = startReplay(fields);
        JsonNode job = awaitEnd(id);
        assertThat(job.path("status").asString()).as("%s", job).isEqualTo("DONE");
        long sent = job.at("/counts/sent").asLong() + job.at("/counts/repaired").asLong();
        return await().until(
                        () -> ops().get("/replays/" + id),
                        now -> now.at("/targets/warehouse")
                                        .valueStream()
                                        .mapToLong(JsonNode::asLong)
                                        .sum()
                                >= sent);
    }

    JsonNode send(String... events) {
        return ops().upload(
                        "/streams/sales/batches",
                        "application/x-ndjson",
                        Stream.of(events)
                                .map(ArchivedShop::json)
                                .collect(joining("\n"))
                                .getBytes(UTF_8))
                .ok();
    }

    /** Does something that opens one record in quarantine, and returns that. */
    JsonNode held(Runnable cause) {
        String newest = "select coalesce(max(id), 0) from held_record";
        String before = lazaret.store().value(newest);
        cause.run();
        return ops().get("/quarantine/" + await().until(() -> lazaret.store().value(newest), id -> !id.equals(before)));
    }

    void settle(JsonNode record, String remedy, String status) {
        JsonNode repair = lazaret.as("approver")
                .post(
                        "/repairs",
                        json("'reason': 'asked the buyer', 'record_ids': [%s], %s"
                                .formatted(record.path("id"), remedy)));
        lazaret.as("second")
                .post("/repairs/" + repair.path("id") + "/approval", Map.of("digest", repair.path("digest")));
        lazaret.store().awaitValue("select status from held_record where id = " + record.path("id"), status);
    }

    /** The names of the segments that hold a table, oldest first. */
    List<String> segmentsOf(String table) {
        return lazaret.store()
                .rows(
                        "select name from archive_segment where id in (select segment_id from archive_part where table_id = 'public.%s') order by id"
                                .formatted(table));
    }

    @Override
    public void close() {
        lazaret.close();
    }
}
