package io.lazaret.system.desk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.store.gate.Trips;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each role's day, clicked through in a browser. Every story has a table or stream of its own. */
class DeskTest {
    private static final String ORDERS_CONTRACT = """
            table: shop.public.orders
            owner: billing
            fields:
              id: {mask: none}
              email: {lookup: true}
              currency: {format: currency, mask: none}
              total: {mask: none}
            """;
    private static final String PARCELS_CONTRACT = """
            table: shop.public.parcels
            owner: logistics
            fields:
              id: {mask: none}
              weight: {min: 1, mask: none}
            """;

    @AutoClose
    static Chromium chromium;

    @AutoClose
    static TestLazaret lazaret;

    static TestDatabase shop;
    static TestDatabase warehouse;

    private final List<Tab> tabs = new ArrayList<>();

    @BeforeAll
    static void aShopWithBadRecordsOfSeveralKinds() {
        chromium = new Chromium();
        shop = TestPostgres.shared().database("desk_shop");
        warehouse = TestPostgres.shared().database("desk_dw");
        shop.sql("""
                create table orders (id int primary key, email text, currency text, total numeric(10, 2));
                insert into orders select n, 'buyer' || n || '@example.com', case when n <= 1240 then 'eur' else 'USD' end, n * 0.35
                from generate_series(1, 5000) n;
                create table customers (id numeric(20) primary key, email text, country text, nickname text);
                insert into customers values (12345678901234567890, 'hidden@example.com', 'Germany', '<script>alert(1)</script>');
                create table refunds (id int primary key, amount numeric(10, 2), method text);
                insert into refunds select n, -n, 'card' from generate_series(1, 3) n;
                insert into refunds select n, n, 'cheque' from generate_series(4, 61) n;
                create table parcels (id int primary key, weight int);
                insert into parcels select n, 0 from generate_series(1, 17) n;
                create table visits (page text);
                """);
        lazaret = TestLazaret.builder()
                .source("shop", shop)
                .target("warehouse", warehouse)
                .contract("orders", ORDERS_CONTRACT)
                .contract("parcels", PARCELS_CONTRACT)
                .contract("customers", """
                        table: shop.public.customers
                        owner: accounts
                        fields:
                          id: {mask: none}
                          email: {lookup: true}
                          country: {format: country, mask: none}
                          nickname: {mask: none}
                        """)
                .contract("refunds", """
                        table: shop.public.refunds
                        owner: billing
                        fields:
                          id: {mask: none}
                          amount: {min: 0, mask: none}
                          method: {pattern: "card|transfer", mask: none}
                        """)
                .contract("payments", """
                        stream: payments
                        owner: treasury
                        id_field: id
                        fields:
                          id: {type: string, required: true, mask: none}
                          amount: {type: decimal, min: 0, mask: none}
                        """)
                .start();
        lazaret.awaitLive("shop");
    }

    @AfterEach
    void closeTabs() {
        tabs.forEach(tab -> tab.page().context().close());
    }

    @Test
    void aWholeGroupIsRepairedAndVerifiedInFiveClicks() {
        Tab author = as("approver")
                .sees("currency is not an ISO 4217 code")
                .inspect("home")
                .inspectInTheDark("home");
        author.follow("Repair 1,240")
                .type("New value for currency", "EUR")
                .type("Reason", "The checkout sent the code in lower case")
                .press("Preview")
                .sees("1,240 will pass", "0 still fail", "Nothing is saved yet")
                .inspect("repair-form")
                .press("Propose for 1,240 records")
                .sees("another approver decides")
                .lacks("Approve and replay");

        as("second")
                .follow("Inbox")
                .inspect("inbox")
                .press("Approve and replay 1,240 records")
                .sees("The targets have confirmed 1,240 of 1,240 records")
                .inspect("repair")
                .follow("1,240 replayed")
                .inspect("replay")
                .follow("Next page")
                .followRow()
                .sees("Replayed", "second approved repair")
                .inspect("record-replayed");

        assertThat(warehouse.value("select count(*) from shop_public.orders where currency = 'EUR'"))
                .isEqualTo("1240");
        author.sees("Verified")
                .follow("See every record")
                .inspect("repair-records")
                .go("/replays")
                .inspect("replays");
    }

    @Test
    void supportFindsARecordAndSeesItMaskedAndExact() {
        Tab support = as("support").lacks("/repairs/new").follow("Look up");
        support.field("Look in").selectOption("shop.public.customers, by email");
        support.type("email", "hidden@example.com")
                .press("Look up")
                .sees("In quarantine", "Absent")
                .inspect("lookup");
        assertThat(support.page().url()).doesNotContain("hidden");

        support.follow("customers 12345678901234567890")
                .sees("<script>alert(1)</script>", "12345678901234567890")
                .lacks("hidden@", "/repairs/new")
                .inspect("record")
                .inspectInTheDark("record");
        assertThat(support.page().locator("tr.failing").innerText()).contains("country", "Germany");

        support.follow("Group ")
                .unfold("Add a note")
                .type("Note for everyone", "The sign-up form sends names since Monday. Accounts is on it.")
                .press("Save the note")
                .follow("Held")
                .sees("Accounts is on it.");

        support.follow("Look up").field("Look in").selectOption("shop.public.orders, by id");
        support.type("id", "4711").press("Look up").sees("Present", "Nothing with that value was ever held");
    }

    @Test
    void aRefusalKeepsWhatWasTypedAndARejectionSaysWhy() {
        Tab author = as("approver")
                .follow("Records")
                .type("Reason code", "INVALID_METHOD")
                .press("Filter")
                .inspect("records");
        assertThat(author.page().url()).contains("reasonCode=INVALID_METHOD");
        author.field("Select all on this page").check();
        String patch = "[{\"op\": \"replace\", \"path\": \"/id\", \"value\": 12345678901234567890}]";
        author.press("Repair 50 selected")
                .follow("JSON Patch")
                .type("Patch", patch)
                .type("Reason", "Cheques are paid out by transfer")
                .press("Propose for 50 records")
                .sees("cannot write the key", "Nothing was saved")
                .inspect("repair-refused");
        assertThat(author.field("Patch").inputValue()).isEqualTo(patch);
        author.page().reload();
        assertThat(author.field("Patch").inputValue()).isEqualTo(patch);

        author.follow("Compute values")
                .type("Expression for method", "method.upperAscii()")
                .type("Reason", "Perhaps it is the case")
                .press("Propose for 50 records")
                .sees("50 still fail");
        String repair = author.page().url();
        as("second")
                .go(repair)
                .unfold("Reject")
                .type("Comment", "It mends none of them")
                .press("Reject the repair");
        author.sees("Rejected", "It mends none of them");

        author.go("/records?reasonCode=INVALID_METHOD")
                .follow("Repair 58 quarantined records")
                .type("New value for method", "transfer");
        author.field("Later records").selectOption("7");
        author.type("Reason", "Cheques are paid out by transfer").press("Propose for 58 records");
        as("second")
                .go(author.page().url())
                .press("Approve, replay later")
                .press("Replay 58 records")
                .sees("Verified");
        shop.sql("insert into refunds values (62, 5, 'cheque')");
        warehouse.awaitValue("select method from shop_public.refunds where id = 62", "transfer");
        author.go("/repairs").sees("It has mended 1 later record").inspect("repairs");
    }

    @Test
    void aDropStatesItsConsequenceAndAStaleApprovalChangesNothing() {
        Tab author = as("approver")
                .go("/records?reasonCode=INVALID_AMOUNT&table=public.refunds")
                .follow("Repair 3 quarantined records")
                .follow("Drop");
        author.type("Reason", "Entered by mistake").press("Propose to drop 3 records");
        String repair = author.page().url();
        Tab second = as("second").go(repair).unfold("Approve the drop").sees("This cannot be undone");

        author.unfold("Withdraw").press("Withdraw the repair").sees("Withdrawn");
        second.press("Drop 3 records for good").sees("has withdrawn it", "Nothing was changed");

        author.go("/records?reasonCode=INVALID_AMOUNT&table=public.refunds")
                .follow("refunds 1")
                .follow("Drop")
                .type("Reason", "Entered by mistake")
                .press("Propose to drop 1 record");
        second.go(author.page().url())
                .unfold("Approve the drop")
                .press("Drop 1 record for good")
                .sees("Its records are dropped");
        second.go("/records?status=DROPPED").sees("refunds 1").lacks("refunds 2");
    }

    @Test
    void anOperatorPausesASourceSyncsATableAndReleasesAGate() {
        Tab ops = as("ops")
                .follow("Sources")
                .sees("1 refused")
                .inspect("sources")
                .follow("shop")
                .sees("public.visits", "Refused");
        ops.unfold("Pause")
                .type("Reason", "Warehouse upgrade")
                .press("Pause shop")
                .sees("Paused by ops: Warehouse upgrade");
        ops.unfold("Sync…").field("Table").selectOption("public.customers");
        ops.type("From key", "1")
                .press("Start the sync")
                .sees("both from and to")
                .inspect("source");
        assertThat(ops.field("From key").inputValue()).isEqualTo("1");
        ops.type("From key", "")
                .press("Start the sync")
                .press("Pause sync")
                .press("Resume sync")
                .press("Resume shop");
        lazaret.awaitLive("shop");

        lazaret.bean(Trips.class).pause("shop", "supplier", "8% of 2,000 records failed within 5 min");
        ops.follow("Alerts")
                .inspect("alerts")
                .follow("Open the gate")
                .unfold("Release")
                .inspect("gates");
        ops.type("Reason", "The supplier has mended its export")
                .press("Release shop")
                .sees("No gate is tripped", "mended its export");
        lazaret.awaitLive("shop");
    }

    @Test
    void anOperatorSendsAFileAndItsBrokenLineIsReplaced(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("monday.jsonl"), """
                {"id": "p1", "amount": 10.50}
                {"id": "p2", "amount": 12
                {"id": "p3", "amount": 7}
                """);
        Tab ops = as("ops").follow("Streams").inspect("streams").follow("payments");
        ops.field("File").setInputFiles(Files.writeString(folder.resolve("monday.xlsx"), "x"));
        ops.press("Send to payments").sees("does not tell the file's format");
        ops.field("File").setInputFiles(file);
        ops.press("Send to payments").sees("Every record is accounted for").inspect("batch");
        assertThat(ops.page().locator(".figures dd").allInnerTexts()).containsExactly("3", "2", "1", "0", "0", "0");
        ops.follow("payments").inspect("stream").field("File").setInputFiles(file);
        ops.press("Send to payments").sees("Nothing was added");

        ops.follow("Targets").sees("warehouse").inspect("targets");
        ops.follow("Settlements")
                .unfold("New settlement")
                .type("Name", "week-1")
                .press("Settle now");
        ops.sees("Settled 2 events", "MALFORMED_JSON", "Nothing has changed against it");

        Tab author = as("approver").go("/records?source=payments").follow("Repair 1 quarantined record");
        author.type("Replacement", "{\"id\": \"p2\", \"amount\": 12345678901234567890.10}")
                .type("Reason", "The line was cut short")
                .inspect("repair-replacement")
                .press("Propose for 1 record")
                .sees("12345678901234567890.10");
        as("second")
                .go(author.page().url())
                .press("Approve and replay 1 record")
                .sees("Verified");
        assertThat(warehouse.value("select amount from events.payments where id = 'p2'"))
                .isEqualTo("12345678901234567890.10");
        ops.follow("Settlements")
                .inspect("settlements")
                .follow("week-1")
                .sees("Came in batch")
                .inspect("settlement");
    }

    @Test
    void anAdminTriesAContractAndRollsItBack() {
        String lenient = PARCELS_CONTRACT.replace("min: 1", "min: 0");
        Tab admin = as("admin")
                .follow("Contracts")
                .inspect("contracts")
                .follow("shop.public.parcels")
                .follow("Dry run");
        admin.type("Draft", lenient + "colour: red").press("Run the draft").sees("line 6");
        admin.type("Draft", lenient)
                .press("Run the draft")
                .sees("17 would newly pass")
                .inspect("dry-run");

        lazaret.contract("parcels", lenient);
        await().pollInSameThread()
                .until(() -> admin.go("/contracts/versions?name=shop.public.parcels")
                                .page()
                                .locator("ins")
                                .count()
                        == 1);
        admin.sees("+   weight: {min: 0").inspect("contract");

        Tab author = as("approver")
                .go("/records?table=public.parcels")
                .follow("parcels 17")
                .follow("Retry unchanged");
        author.type("Reason", "The contract allows it now")
                .press("Propose for 1 record")
                .sees("1 will pass");
        as("second")
                .go(author.page().url())
                .press("Approve and replay 1 record")
                .sees("Verified");

        admin.unfold("Roll back")
                .type("Reason", "A parcel has a weight")
                .press("Roll back")
                .sees("until the contract's file changes");
        admin.follow("Contracts").sees("Rolled back from");
    }

    @Test
    void theKeyboardAloneSignsInAndWrongTurnsAreExplained() {
        Tab tab = open().go("/records?status=QUARANTINED").inspect("login");
        tab.type("Name", "support")
                .type("Password", "not the password")
                .press("Sign in")
                .sees("do not match");
        tab.field("Name").focus();
        tab.page().keyboard().type("support");
        tab.page().keyboard().press("Tab");
        tab.page().keyboard().type(TestLazaret.password("support") + "\n");
        tab.sees("Everything that is or was held");
        assertThat(tab.page().url()).contains("status=QUARANTINED");

        tab.page().keyboard().press("Tab");
        assertThat(tab.page().locator(":focus").innerText()).isEqualTo("Skip to the content");
        tab.page().keyboard().press("Enter");
        tab.page().keyboard().press("Tab");
        assertThat(tab.page().locator(":focus").innerText()).isEqualTo("look it up");

        tab.go("/repairs/new?record=1").sees("Not allowed", "support").inspect("forbidden");
        tab.go("/records/999999999").sees("Not found");
        tab.go("/no/such/page").sees("There is no page at this address");
        tab.go("/records?status=SOON").sees("of the wrong kind");

        tab.go("/lookup").page().context().clearCookies();
        tab.page().locator("#value0").fill("1");
        tab.press("Look up").sees("This form has expired");
    }

    private Tab as(String user) {
        return open().signIn(user, TestLazaret.password(user));
    }

    private Tab open() {
        Tab tab = chromium.open(lazaret.url());
        tabs.add(tab);
        return tab;
    }
}
