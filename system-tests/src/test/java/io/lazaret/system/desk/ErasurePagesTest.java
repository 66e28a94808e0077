package io.lazaret.system.desk;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An erasure and a legal hold in the browser. */
@Tag("slow")
class ErasurePagesTest {

    @Test
    void oneAdminRequestsAndAnotherApprovesOnceTheHoldIsReleased() {
        TestDatabase shop = TestPostgres.shared().database("shop");
        TestDatabase warehouse = TestPostgres.shared().database("warehouse");
        shop.sql(
                "create table orders as select g id, 'buyer' || g % 10 buyer from generate_series(1, 500) g; alter table orders add primary key (id)");
        try (TestLazaret lazaret = TestLazaret.builder()
                        .source("shop", shop)
                        .target("warehouse", warehouse)
                        .contract("orders", "table: shop.public.orders\nsubject_field: buyer\n")
                        .settings("lazaret.users.officer: {roles: [admin], password: %s}"
                                .formatted(TestLazaret.password("officer")))
                        .start();
                var chromium = new Chromium()) {
            lazaret.awaitLive("shop");
            Tab admin = chromium.open(lazaret.url()).signIn("admin", TestLazaret.password("admin"));
            Tab officer = chromium.open(lazaret.url()).signIn("officer", TestLazaret.password("officer"));

            admin.go("/erasures")
                    .type("Value", "buyer7")
                    .type("Reason", "Privacy case 2291")
                    .press("Preview the erasure")
                    .sees("Pending approval", "Rows in warehouse")
                    .lacks("buyer7", "Erase for good");
            admin.go("/erasures")
                    .unfold("Place a legal hold")
                    .type("Matter", "Audit of 2026")
                    .press("Place the hold")
                    .sees("Hold 1 on shop")
                    .inspect("erasures");
            officer.go("/erasures/1")
                    .type("Value", "buyer7")
                    .press("Erase for good")
                    .sees("under legal hold 1")
                    .inspect("erasure-preview");
            admin.unfold("Release it")
                    .type("Why is it released?", "The audit is over")
                    .press("Release hold 1")
                    .sees("No source is under a legal hold");
            officer.press("Erase for good")
                    .sees("This is the receipt", "What may be left")
                    .lacks("buyer7")
                    .inspect("erasure-receipt");

            assertThat(warehouse.value("select count(*) from shop_public.orders"))
                    .isEqualTo("450");
        }
    }
}
