package io.lazaret.system.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.store.contract.Contracts;
import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ContractVersionsTest {
    private static final String ORDERS = "table: shop*.public.orders\nfields:\n  currency: {%s}\n";
    private static final String TICKETS = "stream: %s\nfields:\n  seats: {type: integer, max: %d}\n";

    static TestDatabase shop = TestPostgres.shared().database("shop");
    static TestDatabase dw = TestPostgres.shared().database("dw");

    @AutoClose
    static TestLazaret lazaret;

    @BeforeAll
    static void start() {
        shop.sql("""
                create table orders (id int primary key, currency char(4) not null, email text);
                insert into orders select g, (array['EUR', 'USD'])[1 + g % 2], 'kept' || g || '@example.com' from generate_series(1, 10) g;
                create table other (id int primary key)""");
        lazaret = TestLazaret.builder()
                .source("shop", shop)
                .target("warehouse", dw)
                .contract("orders", ORDERS.formatted("format: currency"))
                .contract("tickets", TICKETS.formatted("tickets", 4))
                .contract("typos", TICKETS.formatted("typos", 4))
                .contract("renamed", TICKETS.formatted("renamed", 4))
                .contract("visits", """
                        stream: visits
                        owner: sales
                        fields: {seats: {type: integer, max: 4, action: warn}}
                        rules: [{code: NO_SHOW, must: seats > 0, action: drop, accepted_by: head of sales}]
                        """)
                .contract("other", "table: shop.public.Other")
                .start();
    }

    @Test
    void aChangedFileIsANewVersionAndARollbackHoldsUntilTheNextChange() {
        int first = versionOf("tickets");
        lazaret.contract("tickets", TICKETS.formatted("tickets", 9));
        awaitVersionAbove("tickets", first);
        sendSeats("tickets", 8);
        dw.awaitValue("select count(*) from events.tickets", "1");
        assertThat(lazaret.cli("contract", "diff", "tickets").out())
                .contains(" fields:", "-  seats: {type: integer, max: 4}", "+  seats: {type: integer, max: 9}");

        String rollback = "{\"reason\": \"too generous\"}";
        assertThat(lazaret.as("ops")
                        .send("POST", "/contracts/tickets/rollback", rollback)
                        .status())
                .isEqualTo(403);
        JsonNode entry = lazaret.as("admin")
                .post("/contracts/tickets/rollback", rollback)
                .path("history")
                .path(0);
        assertThat(entry.path("actor").asString()).isEqualTo("admin");
        assertThat(entry.path("detail").asString()).endsWith("too generous");

        lazaret.restart();
        assertThat(lazaret.cli("contract", "list").out()).contains("tickets  version " + first + ", rolled back");
        sendSeats("tickets", 7);
        assertThat(awaitHeld("tickets").path("rule_version").asString()).isEqualTo(Integer.toString(first));

        lazaret.contract("tickets", TICKETS.formatted("tickets", 6));
        awaitVersionAbove("tickets", first);
        assertThat(lazaret.as("support").get("/contracts/tickets").path("versions"))
                .hasSize(3);
    }

    @Test
    void aBrokenEditKeepsTheLastGoodVersionAndRaisesAnAlert() {
        int good = versionOf("typos");

        lazaret.contract("typos", TICKETS.formatted("typos", 4).replace("max", "maximum"));

        await().untilAsserted(() -> assertThat(alerts()).contains("typos.yaml, line 3: 'maximum' is not a key here"));
        assertThat(versionOf("typos")).isEqualTo(good);
        lazaret.contract("typos", TICKETS.formatted("typos", 4));
        await().untilAsserted(() -> assertThat(alerts()).doesNotContain("typos.yaml"));
        assertThat(versionOf("typos")).isEqualTo(good);
    }

    @Test
    void aStreamThatHasDeliveredEventsKeepsItsIds() {
        sendSeats("renamed", 1);
        lazaret.store().awaitValue("select count(*) > 0 from validation_count where source = 'renamed'", "t");
        int good = versionOf("renamed");

        lazaret.contract("renamed", "stream: renamed\nid_field: other\nfields: {seats: {type: integer}}");

        await().untilAsserted(() -> assertThat(alerts()).contains("would count twice"));
        assertThat(versionOf("renamed")).isEqualTo(good);
        lazaret.contract("renamed", TICKETS.formatted("renamed", 4));
        await().untilAsserted(() -> assertThat(alerts()).doesNotContain("would count twice"));
    }

    @Test
    void aDryRunShowsWhatWouldNewlyFailAndPassAndChangesNothing() {
        lazaret.awaitLive("shop");
        shop.sql("insert into other values (1); insert into orders values (11, 'EURO')");
        String held = awaitHeld("shop").path("id").asString();
        Map<String, String> draft = Map.of("text", ORDERS.formatted("allowed: [EUR, EURO], code: NOT_EURO"));

        JsonNode run = lazaret.as("admin").post("/contracts/dry-runs", draft);

        assertThat(run.at("/recent/judged").asInt()).isEqualTo(11);
        assertThat(run.at("/recent/newly_fail").asInt()).isEqualTo(5);
        assertThat(run.at("/recent/failing/0/code").asString()).isEqualTo("NOT_EURO");
        assertThat(run.at("/recent/newly_pass").asInt()).isEqualTo(1);
        assertThat(run.at("/held/passing/0/examples/0").asString()).isEqualTo(held);
        assertThat(lazaret.as("support").get("/contracts/shop*.public.orders").path("versions"))
                .hasSize(1);
        assertThat(lazaret.as("approver")
                        .send("POST", "/contracts/dry-runs", draft)
                        .status())
                .isEqualTo(403);
    }

    @Test
    void aContractForAMisspeltTableRaisesAnAlert() {
        await().untilAsserted(
                        () -> assertThat(alerts()).contains("No captured table is governed by shop.public.Other, so"));
    }

    @Test
    void warningsAndDropsAreCountedUnderTheirVersion() {
        sendSeats("visits", 0);
        sendSeats("visits", 5);

        dw.awaitValue("select sum(seats) from events.visits", "5");
        int version = versionOf("visits");
        await().untilAsserted(() -> assertThat(
                        lazaret.as("support").get("/contracts/visits/findings").path("items"))
                .map(found -> Stream.of("outcome", "code", "records", "rule_version")
                        .map(name -> found.path(name).asString())
                        .collect(joining(" ")))
                .containsExactlyInAnyOrder("DROPPED NO_SHOW 1 " + version, "PASSED INVALID_SEATS 1 " + version));
    }

    @Test
    void aContractIsSuggestedForATable() {
        CliResult result =
                CliResult.of("contract", "suggest", lazaret.configFile().toString(), "--table", "shop.public.orders");

        assertThat(result.out())
                .contains("table: shop.public.orders", "id: {required: true, min: 0}", "email: {format: email}")
                .doesNotContain("kept");
    }

    @Test
    void aContractIsSuggestedForAFileAndTestedOnItWithNoServers() throws IOException {
        Path folder = Scratch.folder("sample");
        Path sample = Files.writeString(
                folder.resolve("Box Office.csv"), "Sales;;\r\nSeats;Paid In;Note\r\n2;EUR;a, b, c, d\r\n3;USD;\r\n");
        Path contract = Files.writeString(
                folder.resolve("box.yaml"),
                CliResult.of("contract", "suggest", sample.toString()).out());
        Path dirty = Files.writeString(folder.resolve("dirty.csv"), "seats,paid_in\n1,EUR\n1,kept\n,EUR\n");

        assertThat(contract)
                .content()
                .contains("stream: box_office", "\"Paid In\": {type: string, required: true, format: currency}");
        assertThat(CliResult.of("contract", "test", contract.toString(), sample.toString())
                        .exitCode())
                .isZero();
        CliResult result = CliResult.of("contract", "test", contract.toString(), dirty.toString());
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out())
                .contains(
                        "3 records: 1 pass",
                        "INVALID_PAID_IN  Paid In is not an ISO 4217 code (line 3)",
                        "MISSING_SEATS")
                .doesNotContain("kept");
    }

    @Test
    void anExportedColumnIsANumberOnlyIfAllItsValuesAre() throws IOException {
        Path folder = Scratch.folder("export");
        Path contract = Files.writeString(folder.resolve("sales.yaml"), """
                table: shop.public.sales
                rules: [{code: NOT_A_SALE, must: "quantity > 0 || invoice.startsWith('C')"}]
                """);
        Path rows = Files.writeString(folder.resolve("sales.csv"), "invoice,quantity\n1,2\n2,-1\nC3,-1\n");

        assertThat(CliResult.of("contract", "test", contract.toString(), rows.toString())
                        .out())
                .contains("3 records: 2 pass", "does not hold (line 3)");
    }

    private static int versionOf(String contract) {
        return lazaret.as("support")
                .get("/contracts/" + contract)
                .path("version")
                .asInt();
    }

    private static void awaitVersionAbove(String stream, int version) {
        await().until(() -> lazaret.bean(Contracts.class)
                        .current()
                        .forStream(stream)
                        .orElseThrow()
                        .version()
                > version);
    }

    private static void sendSeats(String stream, int seats) {
        lazaret.as("ops")
                .upload("/streams/" + stream + "/batches", "text/csv", ("seats\n" + seats).getBytes(UTF_8))
                .ok();
    }

    private static JsonNode awaitHeld(String source) {
        return await().until(
                        () -> lazaret.as("support")
                                .get("/quarantine?source=" + source)
                                .path("items"),
                        items -> !items.isEmpty())
                .path(0);
    }

    private static String alerts() {
        return lazaret.as("support").get("/alerts").toString();
    }
}
