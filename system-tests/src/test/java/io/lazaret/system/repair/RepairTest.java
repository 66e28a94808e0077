package io.lazaret.system.repair;

import static io.lazaret.system.repair.Desk.proposal;
import static io.lazaret.system.repair.Desk.replayOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.system.kit.RestClient.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The desk as its people use it, through the API. */
class RepairTest {
    @AutoClose
    static Desk desk;

    @BeforeAll
    static void open() {
        desk = new Desk("");
    }

    @Test
    void aBadRowIsShownMaskedRepairedByTwoPeopleAndArrives() {
        long id = desk.hold(1, "EURO");
        JsonNode held = desk.record(id);
        assertThat(held.path("reason_codes")).hasToString("[\"INVALID_CURRENCY\"]");
        assertThat(held.path("owner").asString()).isEqualTo("billing");
        assertThat(held.toString()).contains("EURO").doesNotContain("buyer1@");

        JsonNode repair = desk.propose(List.of(id), "fields", Map.of("currency", "EUR", "email", "typed@example.com"));
        String approval = "/repairs/" + repair.path("id") + "/approval";
        assertThat(repair.at("/preview/will_pass").asInt()).isEqualTo(1);
        for (String user : List.of("approver", "support", "ops", "admin")) {
            assertThat(desk.as(user)
                            .send("POST", approval, Map.of("digest", repair.path("digest")))
                            .status())
                    .as(user)
                    .isEqualTo(403);
        }
        assertProblem(desk.as("second").send("POST", approval, Map.of("digest", "0")), 409, "STALE_REPAIR");
        desk.approve(repair);
        assertProblem(
                desk.as("second").send("POST", approval, Map.of("digest", repair.path("digest"))),
                409,
                "REPAIR_DECIDED");

        JsonNode replayed = desk.awaitStatus(id, "REPLAYED");
        assertThat(desk.warehouse.value("select currency || email from shop_public.orders where id = 1"))
                .isEqualTo("EURtyped@example.com");
        assertThat(replayed.at("/payload/currency").asString()).isEqualTo("EURO");
        assertThat(replayed.at("/revisions/0/changes").findValuesAsString("name"))
                .containsExactly("currency", "email");
        assertThat(replayed.path("history").findValuesAsString("actor"))
                .containsExactly("lazaret", "approver", "second", "lazaret");
        assertThat(replayed + " " + repair).doesNotContain("typed@");
        assertThat(desk.lazaret
                        .store()
                        .rows("select actor, action from audit_entry where subject = 'repair:%s' order by id"
                                .formatted(repair.path("id"))))
                .containsExactly("approver|REPAIR_PROPOSED", "second|REPAIR_APPROVED");
        for (String table : List.of("held_record", "held_payload", "repair", "repair_member", "audit_entry")) {
            assertThat(desk.lazaret
                            .store()
                            .rows("select t::text from %s t".formatted(table))
                            .toString())
                    .doesNotContain("example.com", HexFormat.of().formatHex("example.com".getBytes(UTF_8)));
        }
    }

    @Test
    void aGroupIsFrozenPreviewedAndEveryRecordAccountedFor() {
        desk.shop.sql(
                "insert into orders values (10, 'usd', null, -1), (11, 'gbp', null, -2), (12, 'nope', null, -3), (13, 'inr', null, -4)");
        int group = desk.record(desk.awaitHeld(13)).path("group_id").asInt();
        List.of(10, 11, 12).forEach(desk::awaitHeld);
        Map<String, Object> proposal = Map.of(
                "filter", Map.of("group_id", group),
                "computed", Map.of("currency", "currency.upperAscii()", "total", "total.abs()"),
                "reason", "the till sends refunds in lower case");

        assertThat(desk.as("approver")
                        .post("/repairs/preview", proposal)
                        .path("will_pass")
                        .asInt())
                .isEqualTo(3);
        JsonNode repair = desk.as("approver").post("/repairs", proposal);
        assertThat(repair.at("/preview/remarks/0/remark").asString()).startsWith("INVALID_CURRENCY");
        desk.shop.sql("insert into orders values (14, 'chf', null, -5); delete from orders where id = 13");
        long late = desk.awaitHeld(14);
        desk.awaitStatus(desk.lookUp(13).at("/records/0/id").asLong(), "SUPERSEDED");

        assertThat(desk.awaitEnd(replayOf(desk.approve(repair))))
                .isEqualTo(Map.of("REPLAYED", 2L, "FAILED", 1L, "SKIPPED", 1L));
        assertThat(desk.warehouse.rows(
                        "select id, currency, total from shop_public.orders where id between 10 and 14 order by id"))
                .containsExactly("10|USD|1", "11|GBP|2");
        assertThat(desk.record(late).path("status").asString()).isEqualTo("QUARANTINED");

        JsonNode shown = desk.as("support")
                .send("PUT", "/groups/" + group + "/note", Map.of("text", "<b>asked</b> the till's maker"))
                .ok();
        assertThat(shown.at("/note/text").asString()).isEqualTo("<b>asked</b> the till's maker");
        assertThat(shown.path("open").asInt()).isEqualTo(2);
        assertThat(shown.at("/counts/REPLAYED").asInt()).isEqualTo(2);
        assertThat(shown.path("trend").valueStream().mapToLong(JsonNode::asLong).sum())
                .isEqualTo(5);

        var paged = new ArrayList<Long>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page =
                    desk.as("support").get("/quarantine?limit=2&group_id=%d&cursor=%s".formatted(group, cursor));
            assertThat(page.path("total").asInt()).isEqualTo(5);
            page.path("items").forEach(item -> paged.add(item.path("id").asLong()));
            cursor = page.path("next").stringValue();
        }
        assertThat(paged).hasSize(5).doesNotHaveDuplicates().isSortedAccordingTo(Comparator.reverseOrder());
    }

    @Test
    void aRejectedRepairReleasesItsRecordWhichMayThenBeDropped() {
        long id = desk.hold(20, "EURO");
        JsonNode first = desk.proposeCurrency(List.of(id), "USD");
        assertProblem(
                desk.as("second").send("POST", "/repairs", proposal(List.of(id), "action", "DROP")),
                409,
                "STALE_RECORDS");
        assertThat(desk.as("second")
                        .get("/repairs?status=PENDING")
                        .path("items")
                        .findValues("id"))
                .contains(first.path("id"));

        desk.as("second").post("/repairs/" + first.path("id") + "/rejection", Map.of("comment", "a test order"));
        desk.approve(desk.propose(List.of(id), "action", "DROP"));

        JsonNode dropped = desk.record(id);
        assertThat(dropped.path("status").asString()).isEqualTo("DROPPED");
        assertThat(dropped.at("/revisions/0/comment").asString()).isEqualTo("a test order");
        assertThat(desk.currencyInWarehouse(20)).isNull();
    }

    @Test
    void aRowThatComesAgainKeepsItsRecordAndItsRepair() {
        long repaired = desk.hold(30, "EURO");
        long pending = desk.hold(31, "EURO");
        desk.approve(desk.proposeCurrency(List.of(repaired), "EUR"));
        desk.awaitStatus(repaired, "REPLAYED");
        JsonNode waiting = desk.proposeCurrency(List.of(pending), "GBP");

        desk.warehouse.sql("delete from shop_public.orders where id = 30");
        desk.as("ops").post("/sources/shop/syncs", Map.of("all", true));
        desk.warehouse.awaitValue("select currency from shop_public.orders where id = 30", "EUR");
        desk.lazaret.awaitLive("shop");
        desk.approve(waiting);

        desk.awaitStatus(pending, "REPLAYED");
        desk.awaitStatus(repaired, "REPLAYED");
        assertThat(desk.currencyInWarehouse(31)).isEqualTo("GBP");
        assertThat(desk.lookUp(30).path("records")).hasSize(1);
        assertThat(desk.lookUp(31).path("records")).hasSize(1);
    }

    @Test
    void aNewerHeldChangeSupersedesTheOlder() {
        long older = desk.hold(40, "EURO");

        desk.shop.sql("update orders set currency = 'EUROS' where id = 40");

        desk.awaitStatus(older, "SUPERSEDED");
        assertThat(desk.record(desk.awaitHeld(40)).at("/payload/currency").asString())
                .isEqualTo("EUROS");
    }

    @Test
    void aStandingRepairMendsLaterRecordsUntilItIsWithdrawn() {
        desk.shop.sql("insert into orders values (50, 'EUR', ' a@example.com')");
        Map<String, Object> proposal =
                proposal(List.of(desk.awaitHeld(50)), "computed", Map.of("email", "email.trim()"));
        proposal.put("standing_until", Instant.now().plus(Duration.ofDays(1)).toString());
        String repair = "/repairs/"
                + desk.approve(desk.as("approver").post("/repairs", proposal)).path("id");

        desk.shop.sql("insert into orders values (51, 'EUR', 'b@example.com '), (52, 'EUR', 'beyond trimming')");

        desk.warehouse.awaitValue("select email from shop_public.orders where id = 51", "b@example.com");
        await().untilAsserted(() -> assertThat(
                        desk.as("support").get(repair + "/records").path("items"))
                .hasSize(3));
        assertThat(desk.as("support").get(repair).path("standing_uses").asInt()).isEqualTo(1);
        assertThat(desk.lookUp(52).at("/records/0/status").asString()).isEqualTo("QUARANTINED");
        desk.as("approver").post(repair + "/withdrawal", null);
        assertThat(desk.as("support").get("/repairs/standing").path("items")).isEmpty();
    }

    @Test
    void bytesThatDoNotParseTakeAReplacement() {
        long id = desk.holdSale("{\"id\": \"s1\", \"amount\": 12345678901234567890.10");
        assertThat(desk.record(id).path("payload").asString()).doesNotContain("12345");
        assertProblem(
                desk.as("approver").send("POST", "/repairs", proposal(List.of(id), "fields", Map.of("amount", 1))),
                400,
                "PATCH_DOES_NOT_APPLY");

        desk.approve(desk.propose(List.of(id), "replacement", "{\"id\": \"s1\", \"amount\": 12345678901234567890.10}"));

        desk.awaitStatus(id, "REPLAYED");
        assertThat(desk.warehouse.rows("select amount from events.sales where id = 's1'"))
                .containsExactly("12345678901234567890.10");
    }

    @Test
    void anEventIsRetriedOnceItsRuleIsMended() {
        long id = desk.holdSale("{\"id\": \"refund\", \"amount\": -5}");
        assertThat(desk.record(id).path("event_id").asString()).isEqualTo("refund");
        Map<String, Object> retry = proposal(List.of(id), "action", "RETRY");
        assertThat(desk.as("approver")
                        .post("/repairs/preview", retry)
                        .path("still_fail")
                        .asInt())
                .isEqualTo(1);

        desk.lazaret.contract("sales", Desk.SALES_CONTRACT.replace("min: 0, ", ""));
        await().until(() -> desk.as("approver")
                        .post("/repairs/preview", retry)
                        .path("will_pass")
                        .asInt()
                == 1);
        desk.approve(desk.as("approver").post("/repairs", retry));

        desk.awaitStatus(id, "REPLAYED");
        JsonNode found = desk.as("support").post("/lookups", Map.of("event_id", "refund"));
        assertThat(found.at("/records/0/id").asLong()).isEqualTo(id);
        assertThat(found.at("/matches/0/targets/0/state").asString()).isEqualTo("PRESENT");
    }

    @Test
    void aRowThatTheTargetRefusedIsRetriedOnceTheTargetIsMended() {
        desk.warehouse.sql("alter table shop_public.orders add constraint no_yen check (currency <> 'JPY')");
        long first = desk.hold(60, "YEN!");
        assertThat(desk.awaitEnd(replayOf(desk.approve(desk.proposeCurrency(List.of(first), "JPY")))))
                .isEqualTo(Map.of("FAILED", 1L));
        long refused = desk.awaitHeld(60);
        assertThat(desk.record(refused).path("failed_stage").asString()).isEqualTo("APPLY");

        assertThat(desk.awaitEnd(replayOf(desk.approve(desk.propose(List.of(refused), "action", "RETRY")))))
                .isEqualTo(Map.of("FAILED", 1L));
        assertThat(desk.awaitHeld(60)).isEqualTo(refused);

        desk.warehouse.sql("alter table shop_public.orders drop constraint no_yen");
        desk.approve(desk.propose(List.of(refused), "action", "RETRY"));
        desk.awaitStatus(refused, "REPLAYED");
        assertThat(desk.currencyInWarehouse(60)).isEqualTo("JPY");
    }

    @Test
    void lookupAnswersForHeldRecordsAndForOnesThatNeverWere() {
        long id = desk.hold(70, "EURO");
        desk.shop.sql("insert into orders values (71, 'EUR', 'buyer70@example.com')");
        desk.warehouse.awaitValue("select currency from shop_public.orders where id = 71", "EUR");

        assertThat(desk.lookUp(71).at("/matches/0/targets/0/state").asString()).isEqualTo("PRESENT");
        assertThat(desk.lookUp(72).at("/matches/0/targets/0/state").asString()).isEqualTo("ABSENT");
        assertThat(desk.as("support")
                        .post("/lookups", Map.of("event_id", desk.record(id).path("event_id")))
                        .at("/records/0/id")
                        .asLong())
                .isEqualTo(id);
        JsonNode byEmail = desk.as("support")
                .post(
                        "/lookups",
                        Map.of(
                                "source",
                                "shop",
                                "table",
                                "public.orders",
                                "field",
                                "email",
                                "value",
                                "buyer70@example.com"));
        assertThat(byEmail.at("/records/0/id").asLong()).isEqualTo(id);
        assertThat(byEmail.path("matches").findValuesAsString("key")).containsExactlyInAnyOrder("70", "71");
        assertProblem(
                desk.as("support")
                        .send(
                                "POST",
                                "/lookups",
                                Map.of("source", "shop", "table", "public.orders", "field", "total", "value", "1")),
                400,
                "BAD_LOOKUP");
        assertThat(desk.lazaret
                        .store()
                        .rows("select detail from audit_entry where action = 'LOOKED_UP'")
                        .toString())
                .contains("by email")
                .doesNotContain("buyer70");
    }

    @Test
    void badInputIsNamedSavesNothingAndQuotesNoValue() {
        long id = desk.hold(80, "EURO");
        var approver = desk.as("approver");

        assertProblem(approver.send("POST", "/repairs", "{\"reason\": secret}"), 400, "BAD_JSON");
        assertProblem(approver.send("POST", "/repairs", "{\"record_ids\": [\"secret\"]}"), 400, "BAD_JSON");
        assertProblem(approver.send("POST", "/repairs", "{\"filter\": {\"sorce\": \"secret\"}}"), 400, "BAD_JSON");
        assertProblem(approver.send("POST", "/repairs", "null"), 400, "BAD_JSON");
        assertProblem(
                approver.send("POST", "/repairs", "{\"reason\": \"%s\"}".formatted("x".repeat(4 << 20))),
                413,
                "BODY_TOO_LARGE");
        assertProblem(
                approver.send("POST", "/repairs", proposal(List.of(id), "fields", Map.of("id", "secret"))),
                400,
                "KEY_CHANGE");
        assertProblem(
                approver.send("POST", "/repairs", proposal(List.of(id), "computed", Map.of("currency", "email"))),
                400,
                "MASKED_VALUE");
        assertProblem(
                approver.send("POST", "/repairs", proposal(List.of(id, 999_999L), "action", "RETRY")),
                404,
                "UNKNOWN_RECORD");
        assertProblem(approver.send("POST", "/replays", Map.of("kind", "cellar")), 400, "BAD_REPLAY_KIND");
        assertProblem(approver.send("GET", "/quarantine?status=secret", null), 400, "BAD_PARAMETER");
        assertProblem(approver.send("GET", "/quarantine?limit=secret", null), 400, "BAD_PARAMETER");
        assertProblem(approver.send("GET", "/quarantine?reasoncode=secret", null), 400, "BAD_PARAMETER");
        assertProblem(approver.send("GET", "/nothing", null), 404, "NOT_FOUND");
        assertProblem(approver.send("DELETE", "/quarantine", null), 405, "METHOD_NOT_ALLOWED");
        assertProblem(
                desk.as("ops").send("POST", "/repairs", proposal(List.of(id), "action", "RETRY")), 403, "FORBIDDEN");

        assertThat(desk.record(id).path("revisions")).isEmpty();
    }

    @Test
    void theApiDescribesItselfInSnakeCase() {
        JsonNode description = desk.as("support").getRoot("/v3/api-docs").ok();

        assertThat(description.path("paths").propertyNames())
                .contains("/api/v1/repairs/{id}/approval")
                .allMatch(path -> path.startsWith("/api/v1/"));
        assertThat(description.at("/components/schemas/Proposal/properties").propertyNames())
                .contains("record_ids", "standing_until");
        assertThat(description.at("/components/schemas/RecordDetail/properties").propertyNames())
                .contains("reason_codes", "payload");
    }

    private static void assertProblem(Reply reply, int status, String code) {
        assertThat(reply.status() + " " + reply.json().path("code").asString())
                .as(reply.text())
                .isEqualTo(status + " " + code);
        assertThat(reply.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/problem+json");
        assertThat(reply.text()).doesNotContain("secret");
    }
}
