package io.lazaret.system.desk;

import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ProofPagesTest {
    @AutoClose
    static Chromium chromium;

    @AutoClose
    static TestLazaret lazaret;

    @Test
    void anOperatorFindsDamageHealsItAndReadsTheLedger() {
        chromium = new Chromium();
        TestDatabase shop = TestPostgres.shared().database("shop");
        TestDatabase warehouse = TestPostgres.shared().database("warehouse");
        shop.sql("""
                create table orders (id int primary key, currency text, placed date);
                insert into orders select g, case g when 9 then 'EURO' else 'EUR' end, date '2026-03-01' + g % 5 from generate_series(1, 500) g;
                create table buyers (email text primary key);
                insert into buyers values ('private@example.com')""");
        lazaret = TestLazaret.builder()
                .source("shop", shop)
                .target("warehouse", warehouse)
                .contract(
                        "orders",
                        "table: shop.public.orders\nfields: {id: {mask: none}, placed: {mask: none}, currency: {format: currency}}")
                .start();
        lazaret.awaitLive("shop");
        warehouse.sql("update shop_public.orders set currency = 'USD' where id = 7; delete from shop_public.buyers");
        Tab ops = chromium.open(lazaret.url()).signIn("ops", TestLazaret.password("ops"));

        ops.follow("Reconciliations").sees("No reconciliation has run yet").press("Reconcile shop");
        ops.sees("Nothing that Lazaret did explains 2 rows", "warehouse differs in currency", "Held", "Marker")
                .lacks("private@example.com")
                .inspect("reconciliation");
        ops.unfold("Heal 2 rows").press("Sync and check again").sees("or its difference has a name");
        ops.follow("Reconciliations").sees("Heals 1").inspect("reconciliations");
        ops.follow("Ledger").sees("shop → warehouse", "Synced rows").inspect("ledger");
    }
}
