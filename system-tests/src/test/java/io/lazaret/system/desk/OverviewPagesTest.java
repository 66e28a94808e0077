package io.lazaret.system.desk;

import io.lazaret.store.alert.Alerts;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class OverviewPagesTest {
    /** A week of a shop that is busier by day, with a burst of bad records twenty minutes ago. */
    private static final String HISTORY = """
            insert into validation_count (source, minute, table_id, batch, from_sync, rule_version, schema_version, outcome, reason, day, records)
            select 'shop', minute, 'public.orders', '', false, 1, 1, outcome, reason, minute at time zone 'UTC', records
            from generate_series(2, 3000) ago,
                lateral (select date_trunc('minute', now()) - ago * interval '1 minute' as minute, case when ago between 18 and 24 then 160 else ago % 7 end as bad) m,
                lateral (values ('PASSED', '', 5000 + 2000 * sin(ago / 200.0) + ago * 37 % 600), ('HELD', '', bad), ('HELD', 'INVALID_CURRENCY', bad),
                                ('DROPPED', '', 9), ('DROPPED', 'TEST_ORDER', 9)) v (outcome, reason, records)
            on conflict do nothing;
            insert into lag_sample
            select 'shop', 'warehouse', date_trunc('minute', now()) - ago * interval '1 minute',
                case when ago between 30 and 36 then (37 - ago) * 12 else 2 end
            from generate_series(2, 3000) ago on conflict do nothing""";

    @AutoClose
    static Chromium chromium;

    @AutoClose
    static TestLazaret lazaret;

    @Test
    void anOperatorReadsTheOverviewAndTheQualityReportAndAcknowledgesAnAlert() {
        chromium = new Chromium();
        TestDatabase shop = TestPostgres.shared().database("shop");
        shop.sql("""
                create table orders (id int primary key, currency text);
                insert into orders select g, case when g <= 40 then 'EURO' else 'EUR' end from generate_series(1, 5000) g""");
        lazaret = TestLazaret.builder()
                .source("shop", shop)
                .target("warehouse", TestPostgres.shared().database("warehouse"))
                .contract("orders", "table: shop.public.orders\nfields: {currency: {format: currency}}")
                .contract("sales", "stream: sales\nfields: {id: {type: string}}")
                .settings("lazaret: {gates: {defaults: false}, alerts: {check-every: 1s}}")
                .start();
        lazaret.awaitLive("shop");
        lazaret.store().sql(HISTORY);

        Tab ops = chromium.open(lazaret.url()).signIn("ops", TestLazaret.password("ops"));
        ops.follow("Overview")
                .sees(
                        "Every target has every change up to",
                        "Not reconciled in full yet: shop",
                        "INVALID_CURRENCY",
                        "at worst 84 s behind")
                .inspect("overview")
                .inspectInTheDark("overview");

        lazaret.as("ops").post("/sources/shop/pause", Map.of("reason", "The warehouse is being moved"));
        lazaret.bean(Alerts.class)
                .raise("shop", "TABLES_REFUSED:public.<b>", "public.<b> was dropped or renamed at the source.");
        ops.follow("Week")
                .sees("Records are held up: shop (operator)", "1 open alert")
                .inspect("overview-blocked");
        ops.follow("Alerts")
                .sees("public.<b> was dropped")
                .inspect("alerts-open")
                .press("Acknowledge")
                .sees("acknowledged by ops");
        ops.press("Clear").sees("No alert is open", "Cleared lately").inspect("alerts-cleared");

        ops.go("/quality?source=shop")
                .sees("Dropped by a rule", "TEST_ORDER", "schema version 1, rule version 1")
                .inspect("quality");
        ops.go("/quality?source=sales").sees("No record came in on these days");
    }
}
