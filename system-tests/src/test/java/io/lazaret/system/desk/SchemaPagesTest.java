package io.lazaret.system.desk;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SchemaPagesTest {
    private static final TestDatabase shop = TestPostgres.shared().database("shop");
    private static final TestDatabase warehouse = TestPostgres.shared().database("warehouse");

    @AutoClose
    static Chromium chromium;

    @AutoClose
    static TestLazaret lazaret;

    @BeforeAll
    static void start() {
        chromium = new Chromium();
        shop.sql("""
                create table orders (id int primary key, cur text, total bigint, "<b>, note" text, quantity int);
                insert into orders select g, 'EUR', g, 'n', 1 from generate_series(1, 50) g;
                create table items (id int primary key, name text, price numeric(8,2), secret text);
                insert into items select g, 'item', g / 4.0, 's' from generate_series(1, 1200) g""");
        lazaret = TestLazaret.builder()
                .source("shop", shop)
                .target("warehouse", warehouse)
                .contract("orders", "table: shop.public.orders\nowner: billing\nfields: {total: {min: 0}}")
                .start();
        lazaret.awaitLive("shop");
    }

    @Test
    void anApproverSeesTheDifferenceChoosesAndWatchesTheGroupArrive() {
        shop.sql("""
                alter table orders rename cur to currency;
                alter table orders drop "<b>, note", alter total type int, alter quantity type bigint;
                update orders set quantity = 2 where id <= 37""");
        lazaret.store().awaitValue("select count(*) from held_record", "37");

        Tab approver = signedIn("approver").go("/").inspect("schema-held").follow("Decide");
        approver.sees("column cur is now called currency", "owned by billing", "Approve, and replay 37 records")
                .inspect("schema-change");
        approver.field("<b>, note").selectOption("DROP");
        approver.type("Reason", "Agreed with billing")
                .press("Approve")
                .sees("Done", "Rename to currency")
                .inspect("schema-change-done");

        lazaret.awaitEqual("shop", warehouse, "public.items");
        assertThat(warehouse.value("select count(*) from pg_attribute where attname = '<b>, note'"))
                .isEqualTo("0");

        Tab ops = signedIn("ops").go("/schema-changes").unfold("Drain a table").inspect("schema-changes");
        ops.field("Table").selectOption("shop.public.orders");
        ops.press("Watch it drain").sees("The drain is complete").inspect("schema-drain");
    }

    @Test
    void anOperatorBuildsComparesPromotesAndRollsBackAShadow() {
        Tab ops = signedIn("ops").go("/shadows").unfold("New shadow");
        ops.field("Table").selectOption("shop.public.items");
        ops.press("Choose its rules")
                .type("Name of name", "title")
                .type("Type of price", "numbr")
                .field("Omit secret")
                .check();
        ops.press("Build the shadow").sees("none of PostgreSQL's own").inspect("shadow-new");
        ops.type("Type of price", "numeric(8,1)").press("Build the shadow").sees("Ready");

        ops.press("Compare the tables")
                .sees("With other values", "1,200", "title text")
                .unfold("Promote")
                .inspect("shadow");
        ops.type("Reason", "Finance wants one decimal")
                .press("Make the shadow live")
                .sees("Promoted");
        assertThat(warehouse.value("select to_jsonb(i) - '_lz_version' from shop_public.items i where id = 1"))
                .isEqualTo("{\"id\": 1, \"price\": 0.3, \"title\": \"item\"}");

        ops.unfold("Roll back")
                .type("Reason", "They did not")
                .press("Make the former table live")
                .sees("live again");
        ops.unfold("Discard")
                .press("Drop the shadow")
                .sees("Discarded")
                .go("/shadows")
                .inspect("shadows");
        assertThat(warehouse.value("select price from shop_public.items where id = 1"))
                .isEqualTo("0.25");
    }

    private static Tab signedIn(String user) {
        return chromium.open(lazaret.url()).signIn(user, TestLazaret.password(user));
    }
}
