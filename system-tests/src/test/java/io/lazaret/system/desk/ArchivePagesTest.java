package io.lazaret.system.desk;

import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A backfill in the browser. */
@Tag("slow")
class ArchivePagesTest {
    @Test
    void anOperatorMendsARefusedScopeAndWatchesTheReplay() {
        TestDatabase shop = TestPostgres.shared().database("shop");
        TestDatabase warehouse = TestPostgres.shared().database("warehouse");
        shop.sql("create table orders as select generate_series(1, 500) id; alter table orders add primary key (id)");
        try (TestLazaret lazaret = TestLazaret.builder()
                        .source("shop", shop)
                        .target("warehouse", warehouse)
                        .settings("lazaret.archive.segment-age: 1s")
                        .start();
                var chromium = new Chromium()) {
            lazaret.awaitLive("shop");
            warehouse.sql("delete from shop_public.orders where id between 41 and 60");
            Tab tab = chromium.open(lazaret.url()).signIn("ops", TestLazaret.password("ops"));

            tab.go("/archive")
                    .type("Table", "public.orders")
                    .type("Lowest key", "1")
                    .press("Start the replay")
                    .sees("A key range needs a table, and both")
                    .inspect("archive")
                    .type("Highest key", "100")
                    .press("Start the replay")
                    .sees("Done", "A range of id", "warehouse")
                    .inspect("archive-replay");

            lazaret.awaitEqual("shop", warehouse);
        }
    }
}
