package io.lazaret.system.desk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.core.wire.Wire;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.archive.Extents;
import io.lazaret.store.archive.Manifest;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.store.repair.Members;
import io.lazaret.system.kit.PageClient;
import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.Routes;
import io.lazaret.system.kit.Routes.Route;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestKafka;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Plants a marked value in good, bad and unparsable records, provokes every kind of error over it, and looks for it
 * wherever Lazaret writes. The table's names are hostile, and one field is kept out of the store.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MarkedValueTest {
    private static final String MARK = "marked7c1f";
    private static final String UNSTORED = MARK + "unstored";
    private static final String TABLE = "\"<img src=x>'; --\"";
    private static final String IN_WAREHOUSE = "shop_public." + TABLE;
    private static final String COLUMN = "\"=a\"\"<b>\n\033[2J\"";

    @AutoClose
    static TestLazaret lazaret;

    static TestDatabase shop;
    static TestDatabase warehouse;
    static final ByteArrayOutputStream LOG = new ByteArrayOutputStream();
    static final PrintStream STANDARD_ERROR = System.err;

    @BeforeAll
    static void plant() {
        System.setErr(new PrintStream(LOG, true, UTF_8));
        shop = TestPostgres.shared().database("shop");
        warehouse = TestPostgres.shared().database("warehouse");
        shop.sql("""
                create table %1$s (id text primary key, email text, code text, card text, %2$s text);
                alter table %1$s replica identity full;
                insert into %1$s values ('good %3$s', '%3$s@example.com', '1', '%4$s', '%3$s'), ('bad %3$s', '%3$s', '1', '%4$s 1', '%3$s')""".formatted(TABLE, COLUMN, MARK, UNSTORED));
        lazaret = TestLazaret.embedded()
                .source("shop", shop)
                .target("warehouse", warehouse)
                .contract("rows", """
                        table: shop.public.*
                        fields:
                          email: {format: email, lookup: true}
                          card: {store: false}
                        rules:
                          - {code: BAD_CODE, must: int(code) > 0}
                        """)
                .contract("sales", """
                        stream: sales
                        id_field: id
                        fields:
                          id: {}
                          amount: {type: decimal}
                          card: {store: false, required: true}
                          note: {}
                        """)
                .settings("""
                        spring.kafka.bootstrap-servers: %s
                        logging.level.io.lazaret: debug
                        lazaret.gates.defaults: false
                        """.formatted(TestKafka.address()))
                .start();
        lazaret.awaitLive("shop");
        upload("application/x-ndjson", "{'id': 'good %1$s', 'amount': 1, 'card': '%2$s', 'note': '%1$s'}")
                .ok();
        warehouse.awaitValue("select count(*) from events.sales", "1");
        warehouse.sql("""
                create function refuse() returns trigger language plpgsql as $$ begin raise 'Not %%', new; end $$;
                create trigger refuse before insert on %s for each row when (new.code = '13') execute function refuse();
                alter table events_history.sales   add constraint lucky check (amount <> 13)""".formatted(IN_WAREHOUSE));

        shop.sql("""
                insert into %1$s values ('refused %2$s', null, '13', '%3$s 2');
                update %1$s set code = '%2$s' where id like 'good%%'""".formatted(TABLE, MARK, UNSTORED));
        upload("application/x-ndjson", """
                {'id': 'json %1$s', 'amount': '%1$s', 'card': '%2$s 3', '%1$s@': {'%1$s': 1}}
                {'id': 'refused %1$s', 'amount': 13, 'card': '%2$s 4'}
                {'id': %1$s, 'card': '%2$s'""").ok();
        upload("text/csv", "id,amount,card,note\ncsv %1$s,%1$s,%2$s 5,'a,''b'''\n%1$s,1,%2$s,x,%1$s\n")
                .ok();
        await().until(() -> as("support").get("/quarantine").path("total").asInt() == 8);
    }

    @AfterAll
    static void giveTheLogBack() {
        System.setErr(STANDARD_ERROR);
        System.err.print(LOG.toString(UTF_8));
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger("io.lazaret"))
                .setLevel(ch.qos.logback.classic.Level.INFO);
    }

    @Test
    @Order(1)
    void noRefusalQuotesIt() {
        var replies = new ArrayList<RestClient.Reply>();
        replies.add(upload("text/csv", "%1$s,1,%2$s\n%1$s,2,%2$s\n"));
        Stream.of(
                        "{'record_ids': [1], 'fields': {'email': %s}}",
                        "{'record_ids': ['%s']}",
                        "{'record_ids': [1], 'replacement': '{%s', 'reason': 'r'}",
                        "{'record_ids': [1], 'patch': [{'op': 'test', 'path': '/email', 'value': '%s'}], 'reason': 'r'}",
                        "{'record_ids': [1], 'patch': [{'op': 'copy', 'from': '/card', 'path': '/code'}], 'reason': '%s'}")
                .forEach(body -> replies.add(as("approver")
                        .send("POST", "/repairs", body.formatted(MARK).replace('\'', '"'))));

        assertThat(replies).allSatisfy(reply -> {
            assertThat(reply.status()).as(reply.text()).isEqualTo(400);
            assertThat(reply.text()).doesNotContain(MARK);
        });
        assertThat(as("support")
                        .post("/lookups", Map.of("source", "shop", "table", tableId(), "field", "email", "value", MARK))
                        .toString())
                .contains("INVALID_EMAIL")
                .doesNotContain(MARK);
    }

    @Test
    @Order(2)
    void whatIsKeptOutOfTheStoreStillArrivesWithItsRepair() {
        assertThat(lazaret.bean(Extents.class).awaitNewest("shop", Duration.ofSeconds(30)))
                .isTrue();
        lazaret.bean(Manifest.class).expire(Instant.now().plusSeconds(60));
        warehouse.sql("drop function refuse cascade; alter table events_history.sales   drop constraint lucky");
        repair(Map.of("reason_code", "INVALID_EMAIL"), "fields", Map.of("email", MARK + "@example.org"), 1);
        repair(Map.of("reason_code", "INVALID_AMOUNT"), "fields", Map.of("amount", "2"), 2);
        repair(Map.of("failed_stage", "APPLY"), "action", "RETRY", 2);

        warehouse.awaitValue(
                "select string_agg(right(card, 1), '' order by card) from (select card from %s union all select card from events.sales) c where card ~ ' '"
                        .formatted(IN_WAREHOUSE),
                "12345");
        assertThat(warehouse.value("select note from events.sales where id like 'csv%'"))
                .isEqualTo("a,\"b\"");
        assertThat(warehouse.value("select %s from %s where id like 'bad%%'".formatted(COLUMN, IN_WAREHOUSE)))
                .isEqualTo(MARK);

        List<HeldRecord> records = lazaret.bean(HeldRecords.class)
                .find(LongStream.rangeClosed(1, 8).toArray());
        var opened = new StringBuilder();
        lazaret.bean(Payloads.class)
                .messages(records)
                .values()
                .forEach(message -> opened.append(new String(Wire.encode(message.get()), UTF_8)));
        for (long repair = 1; repair <= 2; repair++) {
            lazaret.bean(Members.class)
                    .outputs(repair, HeldRecords.ids(records))
                    .values()
                    .forEach(output -> opened.append(output.get()));
        }
        assertThat(opened).contains(MARK + "@example.org", "json " + MARK).doesNotContain(UNSTORED);
        assertThat(as("support").get("/quarantine/1").path("kept_out")).hasToString("[\"card\"]");
    }

    @Test
    @Order(3)
    void noAddressShowsItAndNamesStayText() {
        warehouse.sql("update %s set email = 'drifted %s'".formatted(IN_WAREHOUSE, MARK));
        as("ops").post("/reconciliations", Map.of("source", "shop"));
        await().until(() ->
                as("ops").get("/reconciliations/1").path("unexplained_count").asInt() > 0);
        var pages = new PageClient(lazaret.url());
        pages.signIn("admin", TestLazaret.password("admin"));
        var shown = new LinkedHashMap<String, String>();

        for (Route route : Routes.of(lazaret)) {
            int most = route.pattern().matches(".*/(records|quarantine)/\\{id}") ? 8 : 2;
            for (int id = 1; id <= most && route.method().equals("GET"); id++) {
                String named = route.pattern()
                        .replaceAll("(?<=/sources/)\\{\\w+}", "shop")
                        .replaceAll("(?<=/streams/)\\{\\w+}", "sales");
                String path = new Route("GET", named, Optional.empty()).path(Integer.toString(id));
                shown.computeIfAbsent(
                        (route.isApi() ? "API " : "page ") + path,
                        unused -> route.isApi()
                                ? as("admin").send("GET", path, null).text()
                                : pages.get(path).body());
            }
        }
        shown.put("metrics", as("admin").getRoot("/actuator/prometheus").text());
        shown.put("health", as("admin").getRoot("/actuator/health").text());
        shown.put("command", lazaret.cli("status").out());

        assertThat(shown).hasSizeGreaterThan(80).allSatisfy((place, text) -> {
            assertThat(text).as(place).doesNotContainIgnoringCase(MARK);
            assertThat(place.startsWith("page") && !place.endsWith("export") && text.contains("<img src=x>"))
                    .as("markup in " + place)
                    .isFalse();
        });
        assertThat(shown.get("page /records/1")).contains("&lt;img src=x&gt;", "Kept out of the store");
    }

    @Test
    @Order(4)
    void noLogOrFileHasIt() throws IOException {
        lazaret.bean(Alerts.class).clear("shop", "UNEXPLAINED_ROWS");
        lazaret.bean(Alerts.class).raise("shop", "UNEXPLAINED_ROWS", "In " + COLUMN + "\nA forged line");
        lazaret.stop();

        assertThat(LOG.toString(UTF_8)).contains("A forged line").doesNotContain(MARK, "\033", "\nA forged line");
        try (Stream<Path> all = Files.walk(lazaret.dataDir())) {
            List<Path> files = all.filter(Files::isRegularFile).toList();
            assertThat(files)
                    .map(file -> lazaret.dataDir().relativize(file).getName(0).toString())
                    .contains("store", "blobs", "archive");
            for (Path file : files) {
                assertThat(Files.readString(file, ISO_8859_1).contains(MARK))
                        .as("%s has it", file)
                        .isFalse();
            }
        }
    }

    private static void repair(Map<String, String> filter, String part, Object change, int passing) {
        JsonNode repair = as("approver").post("/repairs", Map.of("filter", filter, part, change, "reason", "A test"));
        assertThat(repair.at("/preview/will_pass").asInt()).as("%s", repair).isEqualTo(passing);
        assertThat(repair.toString()).doesNotContain(MARK);
        as("second").post("/repairs/" + repair.path("id") + "/approval", Map.of("digest", repair.path("digest")));
    }

    private static String tableId() {
        return as("support").get("/quarantine/1").path("table").asString();
    }

    private static RestClient.Reply upload(String type, String text) {
        return as("ops")
                .upload(
                        "/streams/sales/batches",
                        type,
                        text.formatted(MARK, UNSTORED).replace('\'', '"').getBytes(UTF_8));
    }

    private static RestClient as(String user) {
        return lazaret.as(user);
    }
}
