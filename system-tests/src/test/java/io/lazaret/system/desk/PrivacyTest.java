package io.lazaret.system.desk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lazaret.standalone.run.Service;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.audit.Audit;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.PageClient;
import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.Routes;
import io.lazaret.system.kit.Routes.Route;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

/** Reveals, limited roles, tokens, keys and the audit trail, at a desk with a stream of sales and a source named vault. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PrivacyTest {
    private static final String HOSTILE = "=1+1<script>alert(1)</script>";

    @AutoClose
    static TestLazaret lazaret;

    static TestDatabase warehouse;

    /** The first record, repair, replay, reveal and reconciliation are the vault's. */
    @BeforeAll
    static void start() {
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

    @Test
    void aRevealShowsNamedRecordsToOnePersonForAWhile() {
        long record = hold("r1", "ann at example.com");
        long other = hold("r2", "bob at example.com");
        JsonNode asked = as("approver").post("/reveals", Map.of("record_ids", List.of(record), "reason", "Ann rang"));
        String reveal = "/reveals/" + asked.path("id");
        String view = reveal + "/records/" + record;

        assertThat(asked.path("minutes").asInt()).isEqualTo(15);
        assertThat(code("approver", "GET", view)).isEqualTo("NOT_REVEALED");
        assertThat(code("approver", "POST", reveal + "/grant")).isEqualTo("OWN_REVEAL");
        assertThat(code("support", "GET", reveal)).isEqualTo("FORBIDDEN");
        as("admin").post(reveal + "/grant", "{}");

        assertThat(as("approver").get(view).at("/payload/email").asString()).isEqualTo("ann at example.com");
        assertThat(cli("approver", "reveal", "show", asked.path("id").asString(), "" + record)
                        .out())
                .contains("ann at");
        assertThat(as("approver").get("/quarantine/" + record).toString()).doesNotContain("ann at");
        assertThat(code("admin", "GET", view)).isEqualTo("NOT_REVEALED");
        assertThat(code("approver", "GET", reveal + "/records/" + other)).isEqualTo("NOT_REVEALED");
        assertThat(code("second", "POST", reveal + "/grant")).isEqualTo("REVEAL_DECIDED");

        lazaret.store()
                .sql("update reveal set ends_at = ends_at - interval '15 minutes' where id = " + asked.path("id"));
        assertThat(code("approver", "GET", view)).isEqualTo("NOT_REVEALED");
        assertThat(as("approver").get(reveal).path("status").asString()).isEqualTo("EXPIRED");
        assertThat(as("admin")
                        .get("/audit?action=RECORD_REVEALED&subject=record:" + record)
                        .path("items"))
                .hasSize(2);
        assertThat(cli("admin", "audit", "export", "--format", "jsonl").out())
                .contains("REVEAL_GRANTED")
                .doesNotContain("Ann", "ann at");
    }

    @Test
    void previewsCannotNarrowDownAMaskedValue() {
        long record = hold("g1", "g@example.com");
        IntFunction<RestClient.Reply> guess = total -> as(total % 2 == 0 ? "approver" : "second")
                .send(
                        "POST",
                        "/repairs/preview",
                        Map.of("record_ids", List.of(record), "fields", Map.of("total", total)));

        IntStream.of(1, 2, 3, 4, 5, 1, 5).forEach(total -> guess.apply(total).ok());
        assertThat(guess.apply(6).json().path("code").asString()).isEqualTo("TOO_MANY_GUESSES");
        as("approver")
                .post(
                        "/repairs/preview",
                        Map.of("record_ids", List.of(record), "fields", Map.of("email", "h@example.com")));

        JsonNode reveal =
                as("approver").post("/reveals", Map.of("record_ids", List.of(record), "reason", "To set the total"));
        as("second").post("/reveals/" + reveal.path("id") + "/grant", "{}");
        guess.apply(6).ok();
        assertThat(guess.apply(7).status()).isEqualTo(403);
    }

    @Test
    void limitedRolesLearnNothingOfOtherSourcesAtAnyAddress() {
        hold("l0", "no address");
        var pages = new PageClient(lazaret.url());
        pages.signIn("clerk", TestLazaret.password("clerk"));
        var seenByAnAdmin = new HashSet<Route>();

        SoftAssertions.assertSoftly(softly -> {
            for (Route route : Routes.of(lazaret)) {
                if (!route.method().equals("GET")) {
                    continue;
                }
                String named = route.pattern().replaceAll("\\{(name|source|stream)}", "vault");
                String path = new Route("GET", named, Optional.empty()).path("1");
                String body = route.isApi()
                        ? as("clerk").send("GET", path, null).text()
                        : pages.get(path).body();
                softly.assertThat(body).as("%s", route).doesNotContain("coffers");
                if (path.contains("vault")) {
                    softly.assertThat(body).as("%s", route).contains("do not allow this");
                } else {
                    softly.assertThat(body.contains("vault"))
                            .as("%s names the vault", route)
                            .isFalse();
                }
                if (route.isApi() && as("admin").send("GET", path, null).text().contains("vault")) {
                    seenByAnAdmin.add(route);
                }
            }
            for (String path : List.of(
                    "/",
                    "/overview",
                    "/schema-changes",
                    "/records",
                    "/sources",
                    "/streams/sales",
                    "/repairs",
                    "/replays",
                    "/alerts",
                    "/contracts",
                    "/lookup")) {
                softly.assertThat(pages.get(path).statusCode()).as(path).isEqualTo(200);
            }
        });
        assertThat(seenByAnAdmin).hasSizeGreaterThan(15);
        assertThat(as("clerk").getRoot("/actuator/prometheus").status()).isEqualTo(403);
        assertThat(as("clerk").getRoot("/actuator/health").text()).doesNotContain("vault");
        String eventId = as("admin").get("/quarantine/1").path("event_id").asString();
        assertThat(as("clerk").post("/lookups", Map.of("event_id", eventId)).path("records"))
                .isEmpty();
    }

    @Test
    void limitedRolesActOnTheirOwnSourcesAlone() {
        long record = hold("l1", "no address");
        Stream.of(
                        "/repairs/1/withdrawal",
                        "/replays/1/cancellation",
                        "/reveals/1/grant",
                        "/reconciliations/1/cancel",
                        "/schema-changes/1/approval")
                .forEach(path -> assertThat(as("clerk").send("POST", path, "{}").status())
                        .as(path)
                        .isEqualTo(403));
        Map.of(
                        "/repairs/preview",
                        "{\"record_ids\": [1], \"action\": \"RETRY\"}",
                        "/replays",
                        "{\"kind\": \"archive\", \"source\": \"vault\"}",
                        "/reveals",
                        "{\"record_ids\": [1], \"reason\": \"r\"}",
                        "/sources/vault/syncs",
                        "{\"all\": true}",
                        "/reconciliations",
                        "{\"source\": \"vault\"}",
                        "/keys/rotation",
                        "{}")
                .forEach((path, body) -> assertThat(
                                as("clerk").send("POST", path, body).status())
                        .as(path)
                        .isEqualTo(403));

        approve(as("clerk")
                .post(
                        "/repairs",
                        Map.of(
                                "record_ids",
                                List.of(record),
                                "fields",
                                Map.of("email", "l@example.com", "price", 1, "total", 1),
                                "reason",
                                "r")));
        warehouse.awaitValue("select email from events.sales where id = 'l1'", "l@example.com");
        assertThat(as("clerk").get("/replays?limit=1").at("/items/0/sources/0").asString())
                .isEqualTo("sales");
    }

    @Test
    void tokensAreRevokedAndKeysRotatedWhileAnotherProcessRuns() {
        long before = hold("k1", "before");
        try (TestLazaret replica = lazaret.replica(Service.API)) {
            String first = cli("support", "token", "issue", "first").out().strip();
            JsonNode second = as("support").post("/tokens", Map.of("name", "second", "days", 1));
            var viaReplica = new RestClient(replica.url(), second.path("token").asString());
            await().until(() -> viaReplica.send("GET", "/quarantine", null).status() == 200);
            assertThat(viaReplica.send("GET", "/audit", null).status()).isEqualTo(403);
            assertThat(code("ops", "DELETE", "/tokens/" + second.path("id"))).isEqualTo("UNKNOWN_TOKEN");

            assertThat(cli("admin", "token", "revoke", second.path("id").asString())
                            .exitCode())
                    .isZero();
            await().until(() -> viaReplica.send("GET", "/quarantine", null).status() == 401);
            assertThat(new RestClient(lazaret.url(), first).get("/tokens").toString())
                    .contains("first", "From the configuration file")
                    .doesNotContain("second", first, "digest");

            assertThat(cli("admin", "keys", "rotate").out()).contains("generation 2");
            for (long record : List.of(before, hold("k2", "after"))) {
                assertThat(replica.as("support")
                                .get("/quarantine/" + record)
                                .at("/payload/email")
                                .asString())
                        .startsWith("xxxxx");
            }
            assertThat(cli("ops", "archive", "verify", "vault").exitCode()).isZero();

            JsonNode configured = as("support").get("/tokens").at("/items/0");
            new RestClient(lazaret.url(), first).send("DELETE", "/tokens/" + configured.path("id"), null);
            replica.restart();
            assertThat(replica.as("support").send("GET", "/quarantine", null).status())
                    .isEqualTo(401);
        } finally {
            lazaret.store().sql("update api_token set revoked_at = null where configured");
            await().until(() -> as("support").send("GET", "/quarantine", null).status() == 200);
        }
    }

    @Test
    void entriesComeWithTheirActsInOneChain() {
        Audit audit = lazaret.bean(Audit.class);
        lazaret.bean(TransactionTemplate.class).executeWithoutResult(act -> {
            audit.record("ops", "UNDONE", "test", "");
            act.setRollbackOnly();
        });
        IntStream.range(0, 40).parallel().forEach(i -> audit.record("ops", "DONE", "test", HOSTILE + "\n\0é😀" + i));

        assertThat(audit.about("test"))
                .hasSize(40)
                .allMatch(entry -> entry.action().equals("DONE"));
        assertThat(cli("admin", "audit", "verify").out()).contains("is intact");
        assertThat(cli("admin", "audit", "export", "--subject", "test", "--from", "2020-01-01")
                        .out())
                .contains(",\"'" + HOSTILE)
                .doesNotContain("SIGNED_IN");
        assertThat(as("admin").get("/audit?to=2020-01-01").path("items")).isEmpty();
        assertThatThrownBy(() -> lazaret.store().sql("delete from audit_entry")).hasStackTraceContaining("append-only");
    }

    @Test
    void thePagesLeadFromARecordToItsValuesAndIntoTheTrail() {
        long record = hold("p1", HOSTILE);
        try (var browser = new Chromium()) {
            Tab support = browser.open(lazaret.url()).signIn("support", TestLazaret.password("support"));
            support.go("/records/" + record)
                    .follow("Ask to see it unmasked")
                    .type("Reason", HOSTILE)
                    .inspect("reveal-new")
                    .press("Ask for the reveal")
                    .sees("Pending");

            Tab admin = browser.open(lazaret.url()).signIn("admin", TestLazaret.password("admin"));
            admin.follow("Reveals")
                    .sees(HOSTILE)
                    .inspect("reveals")
                    .followRow()
                    .inspect("reveal")
                    .press("Grant for 15 minutes")
                    .sees("Granted to support");

            support.go("/records/" + record)
                    .lacks("alert(1)")
                    .follow("See it unmasked")
                    .sees(HOSTILE)
                    .inspect("revealed");
            support.press("End the reveal")
                    .sees("has ended")
                    .go("/account")
                    .type("What it is for", HOSTILE)
                    .press("Issue a token")
                    .sees("lz_")
                    .inspect("account");
            support.go("/account").lacks("lz_");

            admin.follow("Access").sees(HOSTILE, "approver:sal*").inspect("access");
            admin.follow("Audit trail")
                    .press("Verify the trail")
                    .sees("The trail is intact", "Record revealed")
                    .inspect("audit");
            admin.follow("Record revealed").lacks("Signed in");
        }
    }

    /** Last, because the trail stays damaged. */
    @Test
    @Order(Integer.MAX_VALUE)
    void verifyFindsWhatWasEditedRemovedCutOffOrSetBack() {
        lazaret.store().sql("""
                alter table audit_entry disable trigger all;
                create table whole as table audit_entry;
                create table head as table audit_head""");
        as("support").send("PUT", "/groups/1/note", "{}").ok();
        String checkpoint = Scratch.folder("auditor").resolve("checkpoint").toString();
        assertThat(cli("admin", "audit", "verify", "--checkpoint", checkpoint).exitCode())
                .isZero();

        assertThat(afterTampering("", "--checkpoint", checkpoint)).contains("was set back");
        assertThat(afterTampering("update audit_entry set actor = 'other' where id = 3"))
                .contains("Entry 3 is not as it was written");
        assertThat(afterTampering("delete from audit_entry where id in (1, 2)"))
                .contains("Entries 1 to 2 were removed");
        assertThat(afterTampering("delete from audit_entry where id > 4")).contains("Entries 5 to", "cut off");
        assertThat(
                        afterTampering(
                                "delete from audit_entry where id > 4; update audit_head set id = 4, link = (select hash from audit_entry where id = 4)"))
                .contains("cut off");

        as("support").send("PUT", "/groups/1/note", "{}").ok();
        assertThat(cli("admin", "audit", "verify").out())
                .as("a later entry hides nothing")
                .contains("Entry 5 is not");
    }

    private static String afterTampering(String sql, String... options) {
        lazaret.store()
                .sql(
                        "delete from audit_entry; insert into audit_entry table whole; update audit_head set (id, link) = (select id, link from head); "
                                + sql);
        CliResult result =
                cli("admin", Child.with(List.of("audit", "verify"), options).toArray(String[]::new));
        assertThat(result.exitCode()).isEqualTo(1);
        return result.out();
    }

    /** A sale that is underpaid, at least. */
    private static long hold(String id, String email) {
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

    private static void approve(JsonNode repair) {
        as("second").post("/repairs/" + repair.path("id") + "/approval", Map.of("digest", repair.path("digest")));
    }

    private static String code(String user, String method, String path) {
        return as(user).send(method, path, null).json().path("code").asString();
    }

    private static CliResult cli(String user, String... arguments) {
        return CliResult.of(Child.with(List.of(arguments), "--url", lazaret.url(), "--token", TestLazaret.token(user))
                .toArray(String[]::new));
    }

    private static RestClient as(String user) {
        return lazaret.as(user);
    }
}
