package io.lazaret.system.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Operation;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What a target keeps of the rows that leave a table. Times are the seconds of {@link Feed#timeOf}. */
class DeleteModesTest {
    private static final TestDatabase dw = TestPostgres.shared().database("modes_dw");

    @AutoClose
    private static TestLazaret lazaret;

    @AutoClose
    private static Feed shop;

    @BeforeAll
    static void start() {
        lazaret = TestLazaret.builder()
                .source("shop", TestPostgres.shared().database("modes_source"))
                .target("warehouse", dw)
                .settings("""
                        lazaret:
                          sources:
                            shop:
                              options:
                                - {table: "public.*", deletes: history}
                                - {table: "public.soft*", deletes: soft}
                                - {table: public.plain, deletes: hard}
                        """)
                .only(Service.SINK)
                .start();
        shop = new Feed(lazaret, "shop", dw);
    }

    @Test
    void aHardDeleteLeavesNothing() {
        TableSchema plain = shop.shape("plain", "*id integer");
        shop.insert(plain, "1");
        shop.delete(plain, "1");
        shop.drain();

        assertThat(dw.rows("select tablename from pg_tables where tablename like 'plain%'"))
                .containsExactly("plain");
        assertThatThrownBy(() -> dw.rows("select lazaret.as_of(null::shop_public.plain, now())"))
                .hasMessageContaining("keeps no history");
    }

    @Test
    void aSoftDeleteKeepsTheLastStateHoweverTheRowWent() {
        TableSchema soft = shop.shape("soft", "*code text", "v text");
        shop.sync(soft, "deleted|old", "swept|s", "truncated|t");
        shop.drain();
        shop.update(soft, "deleted", "last");
        shop.drain();
        Change delete = shop.send(shop.change(soft, Operation.DELETE, shop.next(), "deleted", null));
        shop.insert(soft, "brief", "b");
        shop.delete(soft, "brief", null);
        shop.sync(soft, "truncated|t");
        shop.truncate(soft);
        shop.insert(soft, "deleted", "again");
        shop.send(delete);
        shop.drain();

        assertThat(dw.rows("select code, v from shop_public.soft")).containsExactly("deleted|again");
        assertThat(dw.rows("select code, v, _lz_ended_by from shop_public.soft_deleted order by _lz_deleted_at"))
                .containsExactly("deleted|last|DELETE", "brief|b|DELETE", "swept|s|SYNC", "truncated|t|TRUNCATE");
        assertThat(dw.value("select extract(epoch from min(_lz_deleted_at))::bigint from shop_public.soft_deleted"))
                .isEqualTo("" + delete.version().position());
    }

    @Test
    void historyHasEachStateOnceWithItsTimes() {
        TableSchema prices = shop.shape("prices", "*id integer", "price numeric", "tag bytea", "sold boolean");
        long start = shop.next().position();
        Change first = shop.insert(prices, "1", "1.0", "\\x00ff", "f");
        shop.drain();
        shop.update(prices, "1", "1.00", "\\x00ff", "f");
        Version both = shop.next();
        shop.send(shop.change(prices, Operation.UPDATE, both, "1", "999", null, "t"));
        shop.send(shop.change(prices, Operation.UPDATE, new Version(1, both.position(), 1, 0), "1", "3", "\\x01", "t"));
        shop.drain();
        shop.sync(prices, "1|3|\\x01|t");
        shop.send(first);
        shop.drain();
        Change held = shop.withhold(prices, "1", "-4", null, "t");
        shop.drain();
        shop.send(held.repaired(
                shop.change(prices, Operation.UPDATE, held.version(), "1", "4", null, "t")
                        .after(),
                1,
                null));
        shop.delete(prices, "1", null, null, null);
        shop.drain();

        assertThat(spans("prices", "price, tag, sold", start))
                .containsExactly(
                        "1.0|\\x00ff|f|1|3|UPDATE",
                        "1.00|\\x00ff|f|3|4|UPDATE",
                        "3|\\x01|t|4|8|UPDATE",
                        "4|null|t|8|10|DELETE");
        assertThat(asOf("prices", "price", start + 7)).containsExactly("3");
        assertThat(asOf("prices", "price", start + 10)).isEmpty();
    }

    @Test
    void aTruncateEndsEveryRowAtItsOwnTimeOnEveryPartition() {
        TableSchema stock = shop.shape("stock", "*id integer", "n integer");
        IntStream.range(0, 30).forEach(id -> shop.insert(stock, "" + id, "1"));
        long at = shop.truncate(stock).floor().position();
        IntStream.range(0, 20).forEach(id -> shop.insert(stock, "" + id, "1"));
        shop.drain();

        assertThat(asOf("stock", "count(*)", at - 1)).containsExactly("30");
        assertThat(asOf("stock", "count(*)", at)).containsExactly("0");
        assertThat(asOf("stock", "count(*)", at + 20)).containsExactly("20");
        assertThat(dw.rows("select distinct _lz_ended_by from shop_public.stock_history"))
                .containsExactly("TRUNCATE");
    }

    @Test
    void historyFollowsNewColumnsTypesAndKeys() {
        TableSchema narrow = shop.shape("parts", "*id integer", "code text", "n smallint");
        TableSchema wide = shop.shape("parts", "*id integer", "code text", "n bigint", "note text");
        TableSchema byCode = shop.shape("parts", "id integer", "*code text", "n bigint", "note text");
        long start = shop.next().position();
        shop.insert(narrow, "1", "a", "1");
        shop.update(narrow, "1", "a", "2");
        shop.drain();
        shop.update(wide, "1", "a", "5000000000", "x");
        shop.drain();
        shop.sync(byCode, "1|a|5000000000|x");
        shop.drain();

        assertThat(spans("parts", "n, note", start))
                .containsExactly("1|null|1|2|UPDATE", "2|null|2|4|UPDATE", "5000000000|x|4|6|NEW_KEY");
        assertThat(asOf("parts", "n", start + 6)).containsExactly("5000000000");
    }

    private static List<String> spans(String table, String columns, long start) {
        return dw.rows("""
                select %s, extract(epoch from _lz_valid_from)::bigint - %d, extract(epoch from _lz_valid_to)::bigint - %2$d, _lz_ended_by
                from shop_public.%s_history order by _lz_version""".formatted(columns, start, table));
    }

    private static List<String> asOf(String table, String columns, long second) {
        return dw.rows("select %s from lazaret.as_of(null::shop_public.%s, to_timestamp(%d))"
                .formatted(columns, table, second));
    }
}
