package io.lazaret.system.sink;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Provenance;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.standalone.run.Service;
import io.lazaret.store.alert.Alert;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.delivery.Holding;
import io.lazaret.store.delivery.Holdings;
import io.lazaret.store.delivery.Receipts;
import io.lazaret.store.delivery.TargetCounts;
import io.lazaret.store.delivery.TargetProgress;
import io.lazaret.store.delivery.TargetTally;
import io.lazaret.store.quarantine.RecordKeys;
import io.lazaret.store.schema.SchemaRegistry;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The sink on its own, fed through the valid topics. */
class SinkTest {
    private static final TestDatabase unread = TestPostgres.shared().database("sink_source");
    private static final TestDatabase dw = TestPostgres.shared().database("sink_dw");
    private static final TestDatabase mart = TestPostgres.shared().database("sink_mart");
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");

    @AutoClose
    private static TestLazaret lazaret;

    @AutoClose
    private static Feed shop;

    private static long line;

    @BeforeAll
    static void start() {
        lazaret = TestLazaret.builder()
                .source("shop", unread)
                .source("crm", unread)
                .target("warehouse", dw)
                .target("mart", mart)
                .contract(
                        "sales",
                        "stream: sales\nowner: billing\nid_field: id\nfields:\n  id: {type: string}\n  amount: {type: decimal}\n")
                .settings("""
                        lazaret:
                          sources:
                            shop:
                              options:
                                - {table: public.routed, targets: [warehouse], target-name: finance.renamed}
                        """)
                .only(Service.SINK, Service.API, Service.VALIDATION)
                .start();
        shop = new Feed(lazaret, "shop", dw);
    }

    @Test
    void textThatLooksLikeAnEscapeArrivesAsItIsByInsertAndByMerge() {
        TableSchema notes = shop.shape("a.b?", "*id integer", "say\"%s? text");
        List<String> values =
                List.of("", "\\N", "\\.", "tab\there\r\nnext \\ 😀", "x".repeat(200_000), "plain, then é😀");
        for (int id = 0; id < values.size(); id++) {
            shop.insert(notes, "" + id, values.get(id));
            shop.update(notes, "1" + id, values.get(id));
        }
        shop.insert(notes, "99", null);
        shop.drain();

        assertThat(dw.rows("select \"say\"\"%s?\" from shop_public.\"a.b?\" order by id"))
                .containsExactlyElementsOf(Stream.of(values, values, Collections.<String>singletonList(null))
                        .flatMap(List::stream)
                        .toList());
    }

    @Test
    void theKeyOfALargeNewTableIsAnalyzedWithoutAutovacuum() {
        TableSchema visits = shop.shape("visits", "*id bigint", "page text");
        shop.insert(visits, "0", "home");
        shop.drain();
        dw.sql("alter table shop_public.visits set (autovacuum_enabled = false)");
        String analyzed = "select attname from pg_stats where tablename = 'visits'";
        assertThat(dw.rows(analyzed)).isEmpty();

        for (int id = 1; id <= 50_000; id++) {
            shop.insert(visits, "" + id, "home");
        }
        shop.drain();

        assertThat(dw.rows(analyzed)).containsExactly("id");
    }

    @Test
    void manyKeysMayBeDeletedTwice() {
        TableSchema queue = shop.shape("queue", "*id bigint", "job text");
        String newest =
                "select max(encode(version, 'hex')) from lazaret.deleted_keys join lazaret.tables on number = table_number where table_id = 'public.queue'";
        var deletedAt = new ArrayList<String>();
        for (int round = 0; round < 2; round++) {
            IntStream.range(0, 3000).forEach(id -> shop.insert(queue, "" + id, "mail"));
            shop.drain();
            IntStream.range(0, 3000).forEach(id -> shop.delete(queue, "" + id, null));
            shop.drain();

            assertThat(dw.rows("select id from shop_public.queue")).isEmpty();
            deletedAt.add(dw.value(newest.replace("max", "min")));
            deletedAt.add(dw.value(newest));
        }
        assertThat(deletedAt).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void keysAreTextHoweverLongAndWithNulls() {
        TableSchema prices = shop.shape("prices", "*amount numeric", "?label text", "v text");
        String endless =
                Stream.generate(() -> UUID.randomUUID().toString()).limit(500).collect(joining());
        shop.insert(prices, "1.0", null, "a");
        shop.insert(prices, "1.00", null, "b");
        shop.insert(prices, "1.0", "null", "c");
        shop.insert(prices, "1.0", endless, "d");
        shop.insert(prices, "1.0", endless + "\"}", "e");
        shop.drain();
        shop.update(prices, "1.0", null, "A");
        shop.update(prices, "1.0", endless, "D");
        shop.delete(prices, "1.00", null, null);
        shop.drain();

        assertThat(dw.rows("select v from shop_public.prices")).containsExactlyInAnyOrder("A", "c", "D", "e");
    }

    @Test
    void aSyncUndoesWhatWasDoneByHand() {
        TableSchema stock = shop.shape("stock", "*id bigint", "n integer");
        shop.sync(stock);
        shop.drain();
        assertThat(dw.value("select count(*) from shop_public.stock")).isEqualTo("0");
        shop.sync(stock, "1|10", "2|20");
        shop.drain();

        dw.sql(
                "update shop_public.stock set n = 0 where id = 1; delete from shop_public.stock where id = 2; insert into shop_public.stock values (3, 30)");
        shop.sync(stock, "1|10", "2|20");
        shop.drain();

        assertThat(dw.rows("select id, n from shop_public.stock order by id")).containsExactly("1|10", "2|20");
    }

    @Test
    void columnsComeGoAndChangeTypeWithoutChangingAValue() {
        TableSchema old = shop.shape(
                "evolving", "*id integer", "price numeric(6,2)", "flag boolean", "code character(3)", "gone text");
        TableSchema next = shop.shape(
                "evolving", "*id bigint", "price numeric(8,3)", "flag integer", "code character(5)", "added date");
        shop.insert(old, "1", "1.50", "t", "a  ", "x");
        shop.insert(old, "2", "2.50", "f", "b  ", "y");
        Change late = shop.withhold(old, "3", "3.50", "t", "c  ", "z");
        shop.drain();
        dw.sql("alter table shop_public.evolving add mine text default 'kept'");

        shop.update(next, "2", "2.125", "7", "b    ", "2026-01-01");
        shop.insert(next, "5000000000", "0.001", "0", "e    ", null);
        shop.drain();
        shop.send(late.repaired(late.after(), 1, null));
        shop.drain();

        assertThat(dw.rows("select id, price, flag, code, gone, added, mine from shop_public.evolving order by id"))
                .containsExactly(
                        "1|1.50|t|a  |x|null|kept",
                        "2|2.125|7|b    |null|2026-01-01|kept",
                        "3|3.50|t|c  |z|null|kept",
                        "5000000000|0.001|0|e    |null|null|kept");

        shop.sync(next, "1|1.500|1|a    |2026-02-02");
        shop.drain();
        assertThat(dw.rows("select id, price, flag + 1, pg_typeof(code), code from shop_public.evolving"))
                .containsExactly("1|1.500|2|character|a    ");
    }

    @Test
    void aNewKeyLeavesNoRowUnderTheOldOne() {
        TableSchema byId = shop.shape("rekeyed", "*id integer", "code text");
        TableSchema byCode = shop.shape("rekeyed", "id integer", "*code text");
        shop.insert(byId, "1", "a");
        Change late = shop.withhold(byId, "2", "b");
        shop.drain();

        shop.insert(byCode, "1", "c");
        shop.sync(byCode, "1|a", "1|c");
        shop.send(late.repaired(late.after(), 1, null));
        shop.drain();
        assertThat(dw.rows("select id, code from shop_public.rekeyed order by code"))
                .containsExactly("1|a", "1|c");

        shop.sync(byId, "1|a", "3|c");
        shop.drain();
        assertThat(dw.rows("select id, code from shop_public.rekeyed order by code"))
                .containsExactly("1|a", "3|c");
    }

    @Test
    void aRefusedRowIsHeldForThatTargetAloneAndItsNeighboursArrive() {
        TableSchema people = shop.shape("people", "*id integer", "email text");
        shop.insert(people, "0", "first@example.com");
        shop.drain();
        dw.sql("alter table shop_public.people add constraint one_email unique (email) deferrable initially deferred");

        IntStream.range(1, 200).forEach(id -> shop.insert(people, "" + id, id + "@example.com"));
        Change refused = shop.insert(people, "500", "first@example.com");
        shop.drain();

        assertThat(dw.value("select count(*) from shop_public.people")).isEqualTo("200");
        assertThat(dw.rows("select key from lazaret.holds where table_name = 'people'"))
                .containsExactly("{\"id\": \"500\"}");
        JsonNode held = lazaret.as("support")
                .get("/quarantine?source=shop&reason_code=TARGET_REFUSED")
                .get("items");
        assertThat(held).hasSize(1);
        assertThat(held.get(0).toString())
                .contains("APPLY", "warehouse", "one_email", refused.eventId())
                .doesNotContain("first@");
        mart.awaitValue("select count(*) from shop_public.people", "201");

        Change repair = shop.send(refused.repaired(
                new Row(people.columnNames(), new String[] {"500", "other@example.com"}), 1, "warehouse"));
        shop.insert(people, "503", "last@example.com");
        byte[] keyHash = lazaret.bean(RecordKeys.class).of("shop", people.table(), refused.key());
        await().untilAsserted(() -> assertThat(lazaret.bean(Receipts.class).of("shop", keyHash))
                .extracting(receipt -> receipt.target() + " " + receipt.version())
                .containsExactly("warehouse " + repair.version()));
        assertThat(dw.value("select count(*) from lazaret.holds where table_name = 'people'"))
                .isEqualTo("0");
        Instant through = shop.barrier();
        mart.awaitValue(
                "select extract(epoch from complete_through)::bigint from lazaret.freshness where source = 'shop'",
                "" + through.getEpochSecond());
        assertThat(mart.value("select email from shop_public.people where id = 500"))
                .isEqualTo("first@example.com");
    }

    @Test
    void aViewThatBlocksAWiderTypeHoldsThoseRowsAndStallsNoOtherTable() {
        shop.insert(shop.shape("viewed", "*id integer", "n numeric(4,1)"), "1", "1.5");
        shop.drain();
        dw.sql("create view public.report as select n from shop_public.viewed");

        shop.sync(shop.shape("viewed", "*id bigint", "n numeric(5,2)"), "1|1.25", "5000000000|2.25");
        shop.insert(shop.shape("beside", "*id integer"), "1");
        shop.drain();

        assertThat(dw.value("select n, (select count(*) from shop_public.beside) from report"))
                .isEqualTo("1.5|1");
        assertThat(lazaret.as("support")
                        .get("/quarantine?source=shop&reason_code=TARGET_SHAPE")
                        .get("total")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void aTableOfSomebodyElsesIsLeftAloneUntilItIsMovedAway() {
        dw.sql("create schema crm_public; create table crm_public.leads as select 'theirs' as id");
        try (var crm = new Feed(lazaret, "crm", dw)) {
            crm.sync(crm.shape("leads", "*id text"), "ours");
            crm.barrier();

            await().untilAsserted(
                            () -> assertThat(lazaret.as("ops").get("/targets").toString())
                                    .contains("already has a crm_public.leads"));
            mart.awaitValue("select id from crm_public.leads", "ours");
            assertThat(dw.rows("select * from crm_public.leads")).containsExactly("theirs");

            dw.sql("alter table crm_public.leads rename to old_leads");
            dw.awaitValue("select id from crm_public.leads", "ours");
        }
    }

    @Test
    void aDroppedTableIsMadeAgainWithAnAlert() {
        TableSchema lost = shop.shape("lost", "*id integer");
        shop.insert(lost, "1");
        shop.drain();

        dw.sql("drop table shop_public.lost");
        shop.insert(lost, "2");
        shop.drain();

        assertThat(dw.rows("select id from shop_public.lost")).containsExactly("2");
        assertThat(lazaret.bean(Alerts.class).open()).extracting(Alert::code).contains("TABLE_DROPPED:warehouse");
    }

    @Test
    void aLostConnectionIsRetriedAndQuarantinesNothing() {
        TableSchema steady = shop.shape("steady", "*id integer");
        shop.insert(steady, "1");
        shop.drain();
        // The trigger ends the sink's own session in the middle of its next batch, once.
        dw.sql("""
                create sequence public.tries;
                create function public.hang_up() returns trigger language plpgsql as $$ begin
                    if nextval('public.tries') = 1 then perform pg_terminate_backend(pg_backend_pid()); end if;
                    return new;
                end $$;
                create trigger hang_up before insert on shop_public.steady for each row execute function public.hang_up()""");

        shop.insert(steady, "2");
        shop.drain();

        assertThat(dw.value("select count(*), (select last_value from tries) from shop_public.steady"))
                .isEqualTo("2|2");
        assertThat(lazaret.as("support")
                        .get("/quarantine?source=shop&table=public.steady")
                        .get("total")
                        .asInt())
                .isZero();
    }

    @Test
    void aRoutedTableReachesItsTargetUnderItsName() {
        shop.insert(shop.shape("routed", "*id integer"), "1");
        shop.insert(shop.shape("everywhere", "*id integer"), "1");
        Instant through = shop.barrier();

        await().untilAsserted(
                        () -> assertThat(lazaret.bean(TargetProgress.class).of("shop"))
                                .extracting(TargetProgress.Position::completeThrough)
                                .containsExactly(through, through));
        assertThat(dw.value("select id from finance.renamed")).isEqualTo("1");
        assertThat(mart.rows("select table_name from lazaret.tables"))
                .contains("everywhere")
                .doesNotContain("renamed", "routed");
    }

    @Test
    void eachTargetSaysWhatItHasForAKey() {
        TableSchema orders = shop.shape("orders", "*id bigint", "n integer");
        shop.insert(orders, "1", "10");
        shop.delete(orders, "2", null);
        shop.insert(orders, "3", "10");
        shop.withhold(orders, "3", "11");
        shop.drain();
        Holdings holdings = lazaret.bean(Holdings.class);

        assertThat(Stream.of("1", "2", "3", "4", "no' number")
                        .map(id -> holdings.of("shop", orders.table(), new Row(orders.key(), new String[] {id}))
                                .get(1))
                        .map(holding -> holding.target() + " " + holding.state() + (holding.held() ? " held" : "")))
                .containsExactly(
                        "warehouse PRESENT",
                        "warehouse DELETED",
                        "warehouse PRESENT held",
                        "warehouse ABSENT",
                        "warehouse ABSENT");
        assertThat(holdings.keysWhere("shop", orders.table(), "n", "10"))
                .extracting(key -> key.value(0))
                .containsExactlyInAnyOrder("1", "3");
        assertThat(holdings.keysWhere("shop", orders.table(), "n", "ten")).isEmpty();
    }

    @Test
    void eventsCountOnceAndASettlementOutlastsTheirCorrections() {
        try (var sales = new Feed(lazaret, "sales", dw)) {
            Event first = sales.send(sale("march", "a", 1, "10.00", NOON));
            sales.send(first);
            sales.send(sale("march", "a", 1, "10.00", NOON));
            sales.send(sale("march", "a", 1, "99.00", NOON));
            sales.send(sale("march", "b", 3, "5.00", NOON.plusSeconds(60)));
            sales.send(sale("march", "b", 2, "4.00", NOON));
            await().untilAsserted(
                            () -> assertThat(lazaret.bean(TargetCounts.class).ofBatch("sales", "march"))
                                    .containsEntry("warehouse", new TargetTally(3, 0, 1, 1)));
            assertThat(dw.rows("select id, amount from events.sales order by id"))
                    .containsExactly("a|10.00", "b|5.00");
            assertThat(
                            dw.rows(
                                    "select amount, _lz_effective_to from events_history.sales where id = 'b' order by _lz_version"))
                    .containsExactly("4.00|2026-03-01 12:01:00+00", "5.00|null");

            String path = "/streams/sales/settlements";
            var wanted = Map.of("name", "2026-03", "target", "warehouse");
            assertThat(lazaret.as("support").send("POST", path, wanted).status())
                    .isEqualTo(403);
            assertThat(lazaret.as("ops")
                            .send("POST", path, Map.of("name", "2026-03"))
                            .text())
                    .contains("TARGET_NEEDED");
            JsonNode settled = lazaret.as("ops").post(path, wanted);
            assertThat(settled.get("event_count").asInt()).isEqualTo(2);
            assertThat(settled.get("held").toString())
                    .isEqualTo("[{\"reason_codes\":\"CONFLICTING_EVENT\",\"count\":1}]");
            assertThat(lazaret.as("ops").send("POST", path, wanted).status()).isEqualTo(409);

            sales.send(sale("april", "a", 2, "11.00", NOON));
            sales.send(sale("april", "a", 3, "12.00", NOON));
            sales.send(sale("april", "b", 1, "3.00", NOON));
            sales.send(sale("april", "new", 1, "1000.00", NOON));
            Event held = sale("march", "c", 1, "7.00", NOON);
            sales.send(new Event(
                    "sales", held.schemaVersion(), "c", 1, 1, "7.00", NOON, held.provenance(), held.row(), null));
            dw.awaitValue("select count(*), sum(amount) from events_history.sales", "8|1052.00");

            assertThat(dw.value("select sum(amount) from events_settled.sales where _lz_settlement = '2026-03'"))
                    .isEqualTo("15.00");
            assertThat(dw.rows("select id, _lz_reason, _lz_sign * amount from events_adjustments.sales order by 1, 3"))
                    .containsExactly("a|CORRECTION|-10.00", "a|CORRECTION|12.00", "c|REPAIR|7.00");
            assertThat(lazaret.as("support").get(path + "/2026-03")).isEqualTo(settled);
            assertThat(lazaret.as("support").get(path + "/2026-03/adjustments").toString())
                    .contains("\"corrections\":1,\"repairs\":1,\"late\":0");
            assertThat(lazaret.bean(Holdings.class).keysWhere("sales", first.table(), "amount", "7"))
                    .extracting(key -> key.value(0))
                    .containsExactly("c");
            assertThat(lazaret.bean(Holdings.class)
                            .of("sales", first.table(), first.key())
                            .get(1)
                            .state())
                    .isEqualTo(Holding.State.PRESENT);
        }
    }

    /** The batch of March was received before any settlement, and that of April after it. */
    private static Event sale(String batch, String id, long version, String amount, Instant effectiveAt) {
        var columns =
                List.of(new Column("id", "string", "text", false), new Column("amount", "decimal", "numeric", true));
        TableSchema shape = lazaret.bean(SchemaRegistry.class)
                .register("sales", TableName.ofStream("sales"), columns, List.of("id"));
        var from = new Provenance(batch, ++line, "test", null, batch.equals("march") ? Instant.EPOCH : Instant.now());
        return new Event(
                "sales",
                shape.version(),
                id,
                version,
                0,
                amount,
                effectiveAt,
                from,
                new Row(shape.columnNames(), new String[] {id, amount}),
                null);
    }
}
