package io.lazaret.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.PageClient;
import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.TestLazaret;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "desk", description = "Fill the quarantine, time its pages and lists, and repair one group.")
final class RepairDesk implements Runnable {
    private static final int WARM_UP = 10;
    private static final int CALLS = 40;
    private static final String CONTRACT = """
            table: shop.public.orders
            fields:
              id: {mask: none}
              currency: {format: currency, mask: none}
              email: {format: email, lookup: true}
              quantity: {min: 1}
              amount: {min: 0}
              status: {required: true}
            """;

    @Option(names = "--size", description = "Held records.")
    private int size = 1_000_000;

    @Option(names = "--repair", description = "How many of them share the cause that is repaired.")
    private int repaired = 40_000;

    @Override
    public void run() {
        var rig = new Rig();
        rig.shop.sql(Orders.TABLE);
        try (TestLazaret lazaret = rig.lazaret()) {
            lazaret.contract("orders", CONTRACT);
            lazaret.settings("lazaret.gates.defaults: false");
            Child process = lazaret.launch(Rig.launcher("1g"));
            Rig.awaitLive(lazaret, process);
            RestClient desk = lazaret.as("approver");

            rig.shop.sql(badOrders());
            long began = System.nanoTime();
            Rig.patiently(process)
                    .pollInterval(Duration.ofMillis(250))
                    .until(() -> desk.get("/quarantine?limit=1").path("total").asInt() == size);
            Rig.say(
                    "%n%,d records held at %,.0f a second, on %d cores (%s)%n",
                    size,
                    size / secondsSince(began),
                    Runtime.getRuntime().availableProcessors(),
                    System.getProperty("os.arch"));

            began = System.nanoTime();
            JsonNode repair = desk.post(
                    "/repairs",
                    Map.of(
                            "filter",
                            Map.of("reason_code", "INVALID_CURRENCY"),
                            "computed",
                            Map.of("currency", "currency.upperAscii()"),
                            "reason",
                            "benchmark"));
            Rig.say(
                    "%,d records frozen and previewed in %.1f s",
                    repair.at("/preview/will_pass").asInt(), secondsSince(began));

            began = System.nanoTime();
            JsonNode approved = lazaret.as("second")
                    .post("/repairs/" + repair.path("id") + "/approval", Map.of("digest", repair.path("digest")));
            Rig.say("Approved in %.1f s", secondsSince(began));
            Rig.awaitTrue(
                    rig.warehouse,
                    "select count(*) = %d from %s where currency = 'EUR'".formatted(repaired, Orders.IN_WAREHOUSE),
                    process);
            Rig.say("In the warehouse %.1f s after the approval was sent", secondsSince(began));
            Rig.patiently(process)
                    .until(() -> desk.get("/quarantine?limit=1&status=REPLAYED")
                                    .path("total")
                                    .asInt()
                            == repaired);
            Rig.say("Confirmed as REPLAYED after %.1f s%n", secondsSince(began));

            timeCalls(desk, approved);
            timePages(lazaret, approved);
        }
    }

    /** Those to be repaired are spread evenly. The rest have one of fifteen combinations of four other faults. */
    private String badOrders() {
        return """
                insert into orders (id, currency, email, quantity, amount, status, placed_at, ref, note)
                select g, case when fault = 0 then 'eur' else 'USD' end,
                       'user' || g || case when fault & 1 > 0 then '' else '@example.com' end,
                       case when fault & 2 > 0 then 0 else 1 end, case when fault & 4 > 0 then -1 else g / 7.0 end,
                       case when fault & 8 = 0 then 'placed' end, now(), md5(g::text)::uuid, md5(g::text) || md5((g + 1)::text)
                from generate_series(1::bigint, %1$d) g,
                     lateral (select case when g * %2$d %% %1$d < %2$d then 0 else 1 + g %% 15 end as fault) f""".formatted(size, repaired);
    }

    private void timeCalls(RestClient desk, JsonNode repair) {
        Rig.say("%-64s %7s %7s", "", "p50 ms", "p95 ms");
        String group = desk.get("/groups").at("/items/0/id").asString();
        for (String path : List.of(
                "/groups",
                "/quarantine",
                "/quarantine?source=shop&status=QUARANTINED&cursor=" + size / 2,
                "/quarantine?reason_code=INVALID_EMAIL",
                "/quarantine?status=REPLAYED",
                "/quarantine?group_id=" + group,
                "/quarantine/" + size / 2,
                "/repairs",
                "/repairs/" + repair.path("id"),
                "/repairs/" + repair.path("id") + "/records",
                "/replays",
                "/replays/" + repair.at("/replays/0/id") + "/records?state=FAILED")) {
            time("GET " + path, () -> desk.get(path));
        }
        time(
                "POST /lookups, by key",
                () -> desk.post(
                        "/lookups", Map.of("source", "shop", "table", "public.orders", "key", List.of(size / 2))));
    }

    private void timePages(TestLazaret lazaret, JsonNode repair) {
        var browser = new PageClient(lazaret.url());
        browser.signIn("approver", TestLazaret.password("approver"));
        String group = lazaret.as("approver").get("/groups").at("/items/0/id").asString();
        for (String path : List.of(
                "/",
                "/records",
                "/records?status=QUARANTINED&groupId=" + group,
                "/records/" + size / 2,
                "/repairs/new?groupId=" + group,
                "/repairs/" + repair.path("id"),
                "/replays/" + repair.at("/replays/0/id"),
                "/inbox",
                "/sources/shop")) {
            time(
                    "Page " + path,
                    () -> assertThat(browser.get(path).statusCode()).isEqualTo(200));
        }
    }

    private static void time(String name, Runnable call) {
        double[] millis = IntStream.range(0, WARM_UP + CALLS)
                .mapToDouble(i -> {
                    long began = System.nanoTime();
                    call.run();
                    return secondsSince(began) * 1000;
                })
                .skip(WARM_UP)
                .sorted()
                .toArray();
        Rig.say("%-64s %7.0f %7.0f", name, millis[CALLS / 2], millis[CALLS * 95 / 100]);
    }

    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}
