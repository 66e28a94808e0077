package io.lazaret.system.drill;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.TestDatabase;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks the guarantees by plain SQL on source, store and target. It uses nothing of Lazaret's reconciliation. */
record Inspection(Site site, Traffic traffic) {
    /** Counts and the last repairs are moments behind the last beacon. */
    private static final Duration SETTLING = Duration.ofSeconds(15);

    /** Throws at the first guarantee that is broken, and otherwise says what was checked. */
    List<String> run() {
        traffic.finish();
        String order = newestWins();
        return List.of(accountedFor(), exact(), order, failsClosed(), gentle());
    }

    private String accountedFor() {
        long committed = traffic.committedChanges();
        long excused = traffic.changesUnderSyncs();
        Site.await("G1").atMost(SETTLING).untilAsserted(() -> {
            assertThat(judged("outcome <> 'DUPLICATE'"))
                    .as("G1: the changes that validation counted")
                    .isBetween(committed - excused, committed);
            long passed = judged("outcome = 'PASSED'");
            assertThat(
                            number(
                                    site.warehouse(),
                                    "select sum(applied + superseded + refused) from lazaret.counts where source = 'shop' and batch = '' and not synced"))
                    .as("G1: the changes that the target counted")
                    .isBetween(passed - excused, passed);
            assertThat(
                            site.warehouse()
                                    .value(
                                            "select count(*), count(distinct id), max(id), count(*) filter (where amount = id + 0.01) from events.sales"))
                    .as("G1: the events in the target")
                    .isEqualTo("%1$d|%1$d|%1$d|%1$d".formatted(traffic.sales()));
            assertThat(number(site.warehouse(), "select sum(applied) from lazaret.counts where source = 'sales'"))
                    .as("G1: the events that the target counted")
                    .isEqualTo(traffic.sales());
            assertThat(site.warehouse().rows("select key from lazaret.holds"))
                    .as("G1: the holds that stand")
                    .isEmpty();
        });
        return "G1 The shop committed %,d changes, %,d of them during syncs, and %,d were counted. %,d records were held and settled. %,d events arrived once each."
                .formatted(
                        committed,
                        excused,
                        judged("outcome <> 'DUPLICATE'"),
                        number(site.store(), "select count(*) from held_record"),
                        traffic.sales());
    }

    private long judged(String condition) {
        return number(
                site.store(),
                "select sum(records) from validation_count where source = 'shop' and not from_sync and reason = '' and batch = '' and "
                        + condition);
    }

    private String exact() {
        long rows = 0;
        for (String source : Site.SOURCES) {
            for (String table :
                    site.source(source).rows("select tablename from pg_tables where schemaname = 'public'")) {
                String columns = site.source(source)
                        .value(
                                "select string_agg(attname, ', ' order by attnum) from pg_attribute where attrelid = '%s'::regclass and attnum > 0"
                                        .formatted(table));
                // The clerk has repaired every bad currency.
                List<String> expected = site.source(source)
                        .rows("select replace(row(%s)::text, ',EURO,', ',EUR,') from %s".formatted(columns, table));
                List<String> found = site.warehouse()
                        .rows("select row(%s)::text from %s_public.%s".formatted(columns, source, table));
                assertThat(difference(expected, found))
                        .as("G2: the rows of %s.%s that the target lacks", source, table)
                        .isEmpty();
                assertThat(found.size())
                        .as("G2: the rows of %s.%s in the target", source, table)
                        .isEqualTo(expected.size());
                rows += expected.size();
            }
        }
        return "G2 All %,d rows read the same in source and target.".formatted(rows);
    }

    private static List<String> difference(List<String> these, List<String> without) {
        Set<String> others = new HashSet<>(without);
        return these.stream().filter(row -> !others.contains(row)).limit(5).toList();
    }

    private String newestWins() {
        assertThat(site.warehouse().rows("select * from drill.regressions limit 5"))
                .as("G3: orders that went back, as id|from|to")
                .isEmpty();
        assertThat(
                        site.warehouse()
                                .rows(
                                        "select _lz_key from shop_public.orders_history group by 1, _lz_version having count(*) > 1 limit 5"))
                .as("G3: orders with one state twice in their history")
                .isEmpty();
        traffic.bank().assertEveryReadHadTheWholeSum();
        return "G3 None of %,d watched orders ever went back, and %,d reads of the bank found the same sum."
                .formatted(
                        number(site.warehouse(), "select count(*) from drill.last_seen"),
                        traffic.bank().reads());
    }

    private String failsClosed() {
        long halts = number(site.store(), "select count(*) from audit_entry where action = 'SOURCE_HALTED'");
        assertThat(site.store().rows("select source, component, cause from obstacle where kind = 'HALT'"))
                .as("G4: halts that still stand")
                .isEmpty();
        return "G4 Halts: %d, each for a slot that the drill had dropped.".formatted(halts);
    }

    private String gentle() {
        assertThat(traffic.failedWrites())
                .as("G5: the application's writes that failed")
                .isEmpty();
        return "G5 None of %,d transactions failed or waited 3 s for a lock while its server was up."
                .formatted(traffic.writes());
    }

    private static long number(TestDatabase database, String query) {
        return Long.parseLong(database.value("select coalesce((%s), 0)".formatted(query)));
    }
}
