package io.lazaret.system.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Routine changes to a table reach the target without a reload of the rows that they leave alone. */
class UpkeepTest {
    private static final TestDatabase shop = TestPostgres.shared().database("shop");
    private static final TestDatabase warehouse = TestPostgres.shared().database("dw");

    @AutoClose
    private static TestLazaret lazaret;

    @BeforeAll
    static void start() {
        shop.sql("""
                create table sales (id int, day date, note varchar(5), primary key (id, day)) partition by range (day);
                create table january partition of sales for values from ('2026-01-01') to ('2026-02-01');
                create table february partition of sales for values from ('2026-02-01') to ('2026-03-01');
                create table march partition of sales for values from ('2026-03-01') to ('2026-04-01');
                insert into sales select g, date '2026-01-01' + g from generate_series(0, 89) g;""");
        lazaret = TestLazaret.builder()
                .source("shop", shop)
                .target("warehouse", warehouse)
                .start();
        lazaret.awaitLive("shop");
    }

    @Test
    void partitionsComeAndGoAndColumnsAreAddedAndWidened() {
        String untouched = "select _lz_version from shop_public.sales where day = '2026-03-15'";
        String version = warehouse.value(untouched);

        shop.sql("""
                drop table january;
                truncate february;
                insert into sales values (500, '2026-02-10', 'kept');
                create table april (like sales including all);
                insert into april values (600, '2026-04-02', 'new');
                alter table sales attach partition april for values from ('2026-04-01') to ('2026-05-01')""");
        lazaret.awaitEqual("shop", warehouse);
        shop.sql("alter table sales add channel text, alter note type varchar(50)");
        lazaret.awaitEqual("shop", warehouse);
        shop.sql("""
                alter table sales detach partition april;
                update april set note = 'while it was out';
                alter table sales attach partition april for values from ('2026-04-01') to ('2026-05-01')""");
        lazaret.awaitEqual("shop", warehouse);

        lazaret.awaitLive("shop");
        assertThat(warehouse.value(untouched)).isEqualTo(version);
    }
}
