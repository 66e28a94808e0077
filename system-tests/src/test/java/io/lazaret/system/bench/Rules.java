package io.lazaret.system.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.core.contract.ContractParser;
import io.lazaret.core.event.Provenance;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.event.Row;
import io.lazaret.core.intake.RawEvents;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Verdict;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "rules",
        description = "Judge rows and events in memory, with no servers, and print the CPU time of each.")
final class Rules implements Runnable {
    private static final int DISTINCT = 10_000;
    private static final int BAD_EVERY = 500;
    private static final int ROUNDS = 5;
    private static final Instant NOW = Instant.parse("2026-06-01T00:00:00Z");
    private static final String ROW_CONTRACT = """
            table: shop.public.orders
            fields:
              currency: {format: currency}
              email: {format: email}
              quantity: {min: 1}
            rules:
              - {code: NEGATIVE_AMOUNT, must: "amount == null || amount >= 0"}
            """;

    @Option(names = "--size", description = "Records in each round.")
    private int size = 500_000;

    @Override
    public void run() {
        Rig.say("%s", Rig.runAsServed(Rules.class, size));
    }

    public static void main(String[] arguments) {
        var rules = new Rules();
        rules.size = Integer.parseInt(arguments[0]);
        rules.measureAll();
    }

    private void measureAll() {
        var orders = new OrderEvents(DISTINCT, BAD_EVERY);
        var chain = new RuleChain(ContractParser.parse("orders", OrderEvents.CONTRACT), 1);
        var provenance = new Provenance("batch", 1, "uri", null, NOW);
        List<RawEvent> events = IntStream.rangeClosed(1, DISTINCT)
                .mapToObj(number -> new RawEvent(
                        "orders", provenance, -1, null, orders.event(number).getBytes(UTF_8), null))
                .toList();
        measureRows();
        measure("JSON event, parsed and given 20 checks", index -> RawEvents.judge(chain, events.get(index)));
    }

    private void measureRows() {
        var chain = new RuleChain(ContractParser.parse("orders", ROW_CONTRACT), 1);
        List<Column> columns = Stream.of(
                        "email text", "currency character(3)", "amount numeric(12,2)", "quantity integer")
                .map(column -> column.split(" "))
                .map(parts -> new Column(parts[0], parts[1], parts[1], true))
                .toList();
        var schema = new TableSchema(new TableName("public", "orders"), 1, columns, List.of());
        List<Row> rows = IntStream.rangeClosed(1, DISTINCT)
                .mapToObj(n -> new Row(
                        schema.columnNames(),
                        new String[] {"user" + n + "@example.com", "EUR", n + ".25", n % BAD_EVERY == 0 ? "0" : "3"}))
                .toList();
        measure("Row, given 4 checks", index -> chain.judge(rows.get(index), schema, NOW));
    }

    /** The first round warms the JVM up, and the median of the others is printed. */
    private void measure(String what, IntFunction<Verdict> judge) {
        var clock = ManagementFactory.getThreadMXBean();
        long[] nanos = new long[ROUNDS + 1];
        for (int round = 0; round < nanos.length; round++) {
            long began = clock.getCurrentThreadCpuTime();
            int rejected = 0;
            for (int i = 0; i < size; i++) {
                rejected += judge.apply(i % DISTINCT) instanceof Verdict.Rejected ? 1 : 0;
            }
            nanos[round] = clock.getCurrentThreadCpuTime() - began;
            assertThat(rejected).isEqualTo(size / BAD_EVERY);
        }
        Arrays.sort(nanos, 1, nanos.length);
        Rig.say("%-40s %6.2f microseconds", what, nanos[1 + ROUNDS / 2] / 1000.0 / size);
    }
}
