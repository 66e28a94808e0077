package io.lazaret.system.flow;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.hash.Hashing;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.intake.Signing;
import io.lazaret.platform.blob.Blobs;
import io.lazaret.platform.kafka.Topic;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.standalone.run.Service;
import io.lazaret.store.alert.Alert;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.batch.Batch;
import io.lazaret.store.batch.Batches;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.gate.Trip;
import io.lazaret.store.gate.Trips;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestKafka;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Events from files and topics to the fact table. Each test has a stream of its own. */
class IntakeTest {
    private static final String CSV = "text/csv";
    private static final String JSON_LINES = "application/x-ndjson";
    private static final String KEY = "a-signing-key-of-at-least-32-characters";
    private static final String TOPIC = Scratch.unique("orders");
    private static final String FIELDS =
            "fields: {id: {type: string, required: true}, total: {type: decimal, min: 0}}\n";
    private static final TestDatabase dw = TestPostgres.shared().database("dw");

    @AutoClose
    static TestLazaret lazaret;

    @BeforeAll
    static void start() throws Exception {
        try (var admin = Admin.create(Map.of("bootstrap.servers", TestKafka.address()))) {
            admin.createTopics(List.of(new NewTopic(TOPIC, 1, (short) 1))).all().get();
        }
        var builder = TestLazaret.builder()
                .only(Service.CAPTURE, Service.VALIDATION, Service.SINK, Service.REPLAY, Service.API)
                .settings("lazaret.archive.enabled: false")
                .target("warehouse", dw)
                .settings("lazaret.streams: {signed: {signing-keys: [%s]}, topical: {topic: %s, signing-keys: [%1$s]}}"
                        .formatted(KEY, TOPIC))
                .contract(
                        "strict",
                        "stream: strict\n" + FIELDS + "rules: [{code: TOO_MUCH, must: total < 100, action: fail}]");
        for (String stream : List.of("sales", "resumed", "signed", "weekly", "expired")) {
            builder.contract(stream, "stream: " + stream + "\n" + FIELDS);
        }
        for (String stream : List.of("orders", "topical")) {
            builder.contract(stream, "stream: " + stream + "\nid_field: id\n" + FIELDS);
        }
        lazaret = builder.start();
    }

    @Test
    void aFileIsSplitExactlyAndTheSameBytesAreTheSameBatch() throws IOException {
        byte[] file = "Sales report\r\nID;Total\r\nkept-from-view;1.10\r\nb;2\r\nb;2\r\nc;-1\r\nc;-1\r\nd;1,5\r\n;;\r\n"
                .getBytes(UTF_8);

        RestClient.Reply first = upload("sales", CSV, file);
        RestClient.Reply again = upload("sales", CSV, file);

        assertThat(List.of(first.status(), again.status())).containsExactly(201, 200);
        assertThat(again.json().get("id")).isEqualTo(first.json().get("id"));
        JsonNode batch = awaitFigures(first.json(), "6 read, 3 applied, 3 held, 0 duplicate");
        assertThat(batch.get("notices").toString()).contains("line 2");
        assertThat(dw.value("select count(*), sum(total) from events.sales")).isEqualTo("3|5.10");
        assertThat(lazaret.as("support")
                        .get("/streams/sales/batches")
                        .get("total")
                        .asInt())
                .isEqualTo(1);

        Batch kept = lazaret.bean(Batches.class)
                .find("sales", batch.get("id").asString())
                .orElseThrow();
        assertThat(kept.checksum()).isEqualTo(Hashing.sha256().hashBytes(file).toString());
        assertThat(lazaret.bean(Blobs.class).open(kept.blob())).hasBinaryContent(file);
        assertThat(Files.readString(lazaret.dataDir().resolve("blobs").resolve(kept.blob()), ISO_8859_1))
                .doesNotContain("kept-from-view");
    }

    @Test
    void aBadLineIsHeldAloneWithItsBytesAndAnEventCountsOnce() {
        List<String> bad = List.of(
                "{\"id\":\"\377\"}",
                "{\"id\":\"\0\"}",
                "{\"id\":\"a\",\"id\":\"b\"}",
                "{\"id\":\"cut",
                "{\"id\":\"a\",\"total\":2}");
        String lines = "{\"id\":\"a\",\"total\":1.0}\n" + String.join("\n", bad)
                + "\n{\"total\":1.00,\"id\":\"a\"}\n{\"id\":\"z\"}";

        awaitFigures(
                upload("orders", JSON_LINES, lines.getBytes(ISO_8859_1)).ok(),
                "8 read, 2 applied, 5 held, 1 duplicate");

        assertThat(dw.rows("select id, total from events.orders order by 1")).containsExactly("a|1.0", "z|null");
        List<Long> ids = lazaret
                .store()
                .rows(
                        "select r.id from held_record r join held_group g on g.id = group_id where source = 'orders' and stage = 'PARSE' order by 1")
                .stream()
                .map(Long::valueOf)
                .toList();
        assertThat(ids)
                .map(id -> (RawEvent) lazaret.bean(Payloads.class)
                        .message(lazaret.bean(HeldRecords.class).get(id)))
                .map(event -> new String(event.bytes(), ISO_8859_1))
                .containsExactlyElementsOf(bad.subList(0, 4));
    }

    @Test
    void publicationThatStartsOverCountsNothingTwice() {
        JsonNode batch = upload("resumed", CSV, rows(0, 500)).ok();
        awaitFigures(batch, "500 read, 500 applied, 0 held, 0 duplicate");

        // As a crash would leave it: Kafka has the lines, and the store knows of only some.
        lazaret.store()
                .sql("update intake_batch set status = 'ACCEPTED', published_line = 301 where stream = 'resumed'");
        awaitFigures(upload("resumed", CSV, rows(500, 501)).ok(), "1 read, 1 applied, 0 held, 0 duplicate");

        assertThat(TopicTap.values(lazaret.bean(Topics.class).raw("resumed"), 0))
                .hasSize(701);
        awaitFigures(batch, "500 read, 500 applied, 0 held, 0 duplicate");
        assertThat(dw.value("select count(*) from events.resumed")).isEqualTo("501");
    }

    @Test
    void aBadSignatureChecksumOrFileFailsTheBatchWholeAndKeepsAnAlert() throws IOException {
        byte[] file = rows(0, 3);
        byte[] cut = Arrays.copyOf(gzip(file), 25);

        assertRefused(upload("signed", CSV, file), "BAD_SIGNATURE");
        assertRefused(upload("signed", CSV, file, Signing.HEADER, sign(cut)), "BAD_SIGNATURE");
        assertRefused(
                upload("signed", CSV, file, Signing.HEADER, sign(file), "Lazaret-Checksum", "sha256=00"),
                "WRONG_CHECKSUM");
        assertRefused(upload("signed", CSV, cut, Signing.HEADER, sign(cut)), "UNREADABLE_FILE");
        assertThat(lazaret.as("support").get("/streams/signed/batches").findValuesAsString("status"))
                .containsExactly("FAILED", "FAILED");

        JsonNode batch = upload("signed", CSV, file, Signing.HEADER, sign(file)).ok();
        assertRefused(upload("signed", CSV, file), "BAD_SIGNATURE");
        awaitFigures(batch, "3 read, 3 applied, 0 held, 0 duplicate");
        assertThat(lazaret.bean(Alerts.class).open())
                .filteredOn(alert -> alert.source().equals("signed"))
                .extracting(Alert::code)
                .containsExactlyInAnyOrder(
                        "BATCH_FAILED:BAD_SIGNATURE", "BATCH_FAILED:WRONG_CHECKSUM", "BATCH_FAILED:UNREADABLE_FILE");
    }

    @Test
    void whatKafkaLosesOfAFileIsPublishedAgain() throws Exception {
        RestClient ops = lazaret.as("ops");
        awaitFigures(upload("expired", CSV, rows(0, 10)).ok(), "10 read, 10 applied, 0 held, 0 duplicate");
        ops.post("/streams/expired/pause", Map.of("reason", "a long weekend"));
        JsonNode lostWhole = upload("expired", CSV, rows(10, 20)).ok();
        JsonNode lostInPart = upload("expired", CSV, rows(20, 40)).ok();
        Topic raw = lazaret.bean(Topics.class).raw("expired");
        await().until(() -> TopicTap.values(raw, 0).size() == 40);
        try (var admin = Admin.create(Map.of("bootstrap.servers", TestKafka.address()))) {
            admin.deleteRecords(Map.of(new TopicPartition(raw.name(), 0), RecordsToDelete.beforeOffset(25)))
                    .all()
                    .get();
        }

        ops.post("/streams/expired/resume", Map.of("reason", "back again"));
        await().until(() -> ops.get("/streams/expired").get("status").asString().equals("HALTED"));
        assertThat(dw.value("select count(*) from events.expired")).isEqualTo("10");
        ops.post("/streams/expired/accept-gap", Map.of("reason", "all of it came in files"));

        awaitFigures(lostWhole, "10 read, 10 applied, 0 held, 0 duplicate");
        awaitFigures(lostInPart, "20 read, 20 applied, 0 held, 0 duplicate");
        assertThat(dw.value("select count(distinct id), count(*) from events.expired"))
                .isEqualTo("40|40");
    }

    @Test
    void aFileInAnotherEncodingPassesOnceItsContractSaysSo() {
        lazaret.contract("latin", "stream: latin\n" + FIELDS);
        await().until(() ->
                lazaret.as("ops").send("GET", "/streams/latin", null).status() == 200);
        JsonNode batch = upload("latin", CSV, "id,total\nZoë,1\nAnn,2\n".getBytes(ISO_8859_1))
                .ok();
        awaitFigures(batch, "2 read, 1 applied, 1 held, 0 duplicate");

        lazaret.contract("latin", "stream: latin\ncsv: {encoding: windows-1252}\n" + FIELDS);
        await().until(() -> !lazaret.bean(Contracts.class)
                .current()
                .forStream("latin")
                .orElseThrow()
                .contract()
                .fileShape()
                .csv()
                .encoding()
                .equals(UTF_8));
        JsonNode held = lazaret.as("support")
                .get("/quarantine?source=latin")
                .get("items")
                .get(0);
        JsonNode repair = lazaret.as("approver")
                .post(
                        "/repairs",
                        Map.of(
                                "record_ids",
                                List.of(held.get("id")),
                                "action",
                                "RETRY",
                                "reason",
                                "the encoding is set"));
        lazaret.as("second")
                .post("/repairs/" + repair.get("id").asString() + "/approval", Map.of("digest", repair.get("digest")));

        dw.awaitValue("select string_agg(id, ' ' order by total) from events.latin", "Zoë Ann");
        awaitFigures(batch, "2 read, 1 applied, 1 held, 0 duplicate");
    }

    @Test
    void aRuleThatFailsTheBatchLetsNoneOfItThrough() {
        RestClient.Reply reply = upload("strict", CSV, "id,total\na,1\nb,100\n".getBytes(UTF_8));
        assertRefused(reply, "RULE_FAILED");
        assertThat(reply.text()).contains("Line 3", "TOO_MUCH");

        awaitFigures(
                upload("strict", CSV, "id,total\nc,1\n".getBytes(UTF_8)).ok(),
                "1 read, 1 applied, 0 held, 0 duplicate");
        assertThat(dw.rows("select id from events.strict")).containsExactly("c");
    }

    @Test
    void aFileThatRepeatsMostOfAnEarlierOneIsPointedOut() {
        JsonNode monday = upload("weekly", CSV, rows(0, 100)).ok();

        assertThat(upload("weekly", CSV, rows(90, 200)).ok().get("notices")).isEmpty();
        assertThat(upload("weekly", CSV, rows(10, 110)).ok().get("notices").toString())
                .contains("90% of batch " + monday.get("id").asString(), "id_field");
    }

    @Test
    void aTopicIsReadAndABadSignatureStopsIt() throws Exception {
        Map<String, Object> settings = Map.of("bootstrap.servers", TestKafka.address());
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            for (String id : List.of("first", "first", "forged", "later")) {
                var record = new ProducerRecord<String, String>(TOPIC, "{\"id\":\"" + id + "\"}");
                record.headers()
                        .add(
                                "lazaret-signature",
                                sign((id.equals("forged") ? "" : record.value()).getBytes(UTF_8))
                                        .getBytes(UTF_8));
                producer.send(record).get();
            }
        }

        await().until(() -> lazaret.as("support")
                .get("/streams/topical")
                .get("status")
                .asString()
                .equals("PAUSED"));
        JsonNode batch = lazaret.as("support")
                .get("/streams/topical/batches")
                .get("items")
                .get(0);
        assertThat(awaitFigures(batch, "4 read, 1 applied, 1 held, 1 duplicate")
                        .get("waits_because")
                        .asString())
                .contains("BAD_SIGNATURE");

        Trip trip = lazaret.bean(Trips.class).latest("topical", "signature").orElseThrow();
        lazaret.as("ops").post("/gates/trips/" + trip.id() + "/release", Map.of("reason", "the sender is known"));
        awaitFigures(batch, "4 read, 2 applied, 1 held, 1 duplicate");
        assertThat(dw.rows("select id from events.topical order by 1")).containsExactly("first", "later");
    }

    @Test
    void aStreamAppearsWithItsContractAndTakesFilesFromTheCommandLine() throws IOException {
        Path file = Files.write(
                Scratch.folder("files").resolve("day one.csv.gz"), gzip("id,total\na,1\nb,-1\n".getBytes(UTF_8)));
        assertThat(lazaret.cli("ingest", "late", file.toString()).err()).contains("has no contract");

        lazaret.contract("late", "stream: late\n" + FIELDS);
        await().until(() -> lazaret.as("ops").send("GET", "/streams/late", null).status() == 200);

        assertThat(lazaret.cli("ingest", "late", file.toString()).out())
                .contains("accepted as batch", "2 records", "1 applied, 1 held", "INVALID_TOTAL");
        assertThat(lazaret.cli("ingest", "late", file.toString()).out()).contains("sent before");
    }

    @Test
    void onlyAnOperatorSendsAndOnlyInAKnownFormat() {
        assertThat(lazaret.as("support")
                        .upload("/streams/sales/batches", CSV, rows(0, 1))
                        .status())
                .isEqualTo(403);
        assertThat(upload("sales", "application/xml", rows(0, 1)).status()).isEqualTo(415);
        assertThat(upload("unknown", CSV, rows(0, 1)).status()).isEqualTo(404);
    }

    private static RestClient.Reply upload(String stream, String type, byte[] file, String... headers) {
        return lazaret.as("ops").upload("/streams/" + stream + "/batches", type, file, headers);
    }

    private static JsonNode awaitFigures(JsonNode batch, String expected) {
        String path = "/streams/" + batch.get("stream").asString() + "/batches/"
                + batch.get("id").asString();
        await().untilAsserted(() -> {
            JsonNode now = lazaret.as("support").get(path);
            assertThat("%s read, %s applied, %s held, %s duplicate"
                            .formatted(
                                    now.get("record_count"), now.get("applied"), now.get("held"), now.get("duplicate")))
                    .as("%s", now)
                    .isEqualTo(expected);
        });
        return lazaret.as("support").get(path);
    }

    private static void assertRefused(RestClient.Reply reply, String code) {
        assertThat(reply.status()).isBetween(400, 499);
        assertThat(reply.json().get("code").asString()).isEqualTo(code);
    }

    private static byte[] rows(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> "r" + i + "," + i)
                .collect(Collectors.joining("\n", "id,total\n", "\n"))
                .getBytes(UTF_8);
    }

    private static String sign(byte[] bytes) {
        return "sha256=" + Hashing.hmacSha256(KEY.getBytes(UTF_8)).hashBytes(bytes);
    }

    private static byte[] gzip(byte[] bytes) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }
}
