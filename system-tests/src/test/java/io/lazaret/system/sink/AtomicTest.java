package io.lazaret.system.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.platform.work.Worker;
import io.lazaret.store.alert.Alerts;
import io.lazaret.system.kit.Bank;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/** An atomic source under transfers. Whatever a test does, a reader of the target finds the same sum throughout. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AtomicTest {
    private static final Pattern RECORD = Pattern.compile("held as record (\\d+)");
    private static final TestDatabase source = TestPostgres.shared().database("bank");
    private static final TestDatabase dw = TestPostgres.shared().database("bank_dw");
    private static final Bank bank = new Bank();

    @AutoClose
    private static TestLazaret lazaret;

    @AutoClose
    private static Worker teller;

    @AutoClose
    private static Worker auditor;

    @BeforeAll
    static void start() {
        source.sql(Bank.TABLES + "; create table notes (id int primary key, currency text)");
        lazaret = TestLazaret.builder()
                .source("bank", source)
                .target("warehouse", dw)
                .contract("checking", "table: bank.public.checking\nfields: {currency: {format: currency, mask: none}}")
                .contract("notes", """
                        table: bank.public.notes
                        owner: bank
                        fields: {currency: {format: currency}}
                        rules: [{code: UNWANTED, must: "id > 0", action: drop, accepted_by: treasurer}]
                        """)
                .settings("lazaret: {gates: {defaults: false}, sources: {bank: {atomic: true}}}")
                .start();
        teller = Bank.teller(source, 1);
        lazaret.awaitLive("bank");
        auditor = bank.auditor(dw, "bank_public");
    }

    @AfterEach
    void everyReadHadTheWholeSum() {
        bank.assertEveryReadHadTheWholeSum();
    }

    @Test
    void aHeldRowStopsAtTheLastWholeTransactionUntilItIsRepaired() {
        source.sql(Bank.transfer(1, 1, 1));
        source.sql(Bank.transfer(2, 2, 2) + "update checking set currency = 'EURO' where id = 2");
        source.sql(Bank.transfer(3, 3, 3));

        long record = awaitStop();
        assertThat(gains(1, 3)).containsExactly("1", "0", "0");
        assertThat(lazaret.bean(Alerts.class).open())
                .anyMatch(alert -> alert.code().equals("PUBLICATION_STOPPED:warehouse"));

        settle(record, "fields", Map.of("currency", "EUR"));
        awaitStatus(record, "REPLAYED");
        lazaret.awaitLive("bank");
        await().until(() -> gains(1, 3).equals(List.of("1", "2", "3")));
    }

    @Test
    void aRefusedRowStopsItTooAndAMendAtTheSourceEndsTheStop() {
        dw.sql("alter table bank_public.savings add check (currency <> 'CHF')");
        source.sql(Bank.transfer(4, 4, 4) + "update savings set currency = 'CHF' where id = 4");
        source.sql(Bank.transfer(5, 5, 5));

        long record = awaitStop();
        assertThat(gains(4, 5)).containsExactly("0", "0");

        source.sql("update savings set currency = 'EUR' where id = 4");
        awaitStatus(record, "SUPERSEDED");
        assertThat(gains(4, 5)).containsExactly("4", "5");
        lazaret.awaitLive("bank");
    }

    @Test
    void aRowThatARuleOrAPersonDropsIsWaitedForNoLonger() {
        source.sql(Bank.transfer(6, 6, 6) + "insert into notes values (-1, 'EUR')");
        source.sql(Bank.transfer(7, 7, 7) + "insert into notes values (1, 'EURO')");

        long record = awaitStop();
        assertThat(gains(6, 7)).containsExactly("6", "0");

        settle(record, "action", "DROP");
        lazaret.awaitLive("bank");
        assertThat(gains(6, 7)).containsExactly("6", "7");
    }

    @Test
    void aSyncAndLostConnectionsShowNoPartOfATransfer() {
        lazaret.as("ops").post("/sources/bank/syncs", Map.of("tables", List.of("public.savings")));
        lazaret.awaitLive("bank");

        source.sql(Bank.transfer(8, 8, 8) + "insert into notes select g, 'EUR' from generate_series(100, 10099) g");
        await().until(() -> !dw.rows("""
                select pg_terminate_backend(pid) from pg_locks where relation = 'bank_public.notes'::regclass and mode = 'RowExclusiveLock'
                union all select true from bank_public.notes where id = 100""").isEmpty());
        await().until(() -> gains(8, 8).equals(List.of("8")));
        assertThat(dw.value("select count(*) from bank_public.notes where id >= 100"))
                .isEqualTo("10000");
        lazaret.awaitLive("bank");
    }

    @Test
    @Tag("slow")
    @Order(Integer.MAX_VALUE)
    void whatIsStagedIsPublishedOnceAtomicIsTurnedOff() {
        source.sql("insert into notes values (2, 'EURO')");
        source.sql("insert into notes values (3, 'EUR')");
        awaitStop();
        teller.close();
        auditor.close();

        lazaret.settings("lazaret.sources.bank.atomic: false");
        lazaret.restart();

        dw.awaitValue("select id from bank_public.notes where id in (2, 3)", "3");
        lazaret.awaitLive("bank");
        assertThat(dw.value("select count(*) from lazaret.parcels")).isEqualTo("0");
    }

    /** What these savings accounts have gained, as the target has it. */
    private static List<String> gains(int first, int last) {
        return dw.rows("select balance - 1000000 from bank_public.savings where id between %d and %d order by id"
                .formatted(first, last));
    }

    private static long awaitStop() {
        String cause = lazaret.awaitStatus("bank", "PAUSED").path("cause").asString();
        assertThat(cause).startsWith("Publication to warehouse has stopped");
        return Long.parseLong(
                RECORD.matcher(cause).results().findFirst().orElseThrow().group(1));
    }

    private static void settle(long record, String part, Object change) {
        JsonNode repair = lazaret.as("approver")
                .post("/repairs", Map.of("record_ids", List.of(record), part, change, "reason", "typo"));
        lazaret.as("second")
                .post("/repairs/" + repair.path("id") + "/approval", Map.of("digest", repair.path("digest")));
    }

    private static void awaitStatus(long record, String status) {
        await().untilAsserted(() -> assertThat(lazaret.as("support")
                        .get("/quarantine/" + record)
                        .path("status")
                        .asString())
                .isEqualTo(status));
    }
}
