package io.lazaret.system.bench;

import io.lazaret.platform.pg.Database;
import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Each contender's time runs from the moment it holds its slot until the last rows are readable in its target. */
@Command(
        name = "backlog",
        description = "Drain one backlog with Lazaret, Kafka Connect and PostgreSQL's own replication.")
final class Backlog implements Runnable {
    private static final int CHANGES_A_ROUND = 1_000;

    @Option(names = "--size", description = "Changes in the backlog.")
    private int size = 1_000_000;

    @Option(names = "--without-connect", description = "Leave out Kafka Connect, which takes longest.")
    private boolean withoutConnect;

    @Option(names = "--atomic", description = "Also drain it with a Lazaret that publishes whole transactions.")
    private boolean withAtomic;

    @Override
    public void run() {
        var rig = new Rig();
        rig.shop.sql(Orders.TABLE + ";" + Orders.insert(0, 0));
        TestDatabase whole = rig.targets.database("whole");
        try (TestLazaret lazaret = rig.lazaret();
                TestLazaret atomic = withAtomic ? rig.atomicLazaret(whole) : null;
                KafkaConnect connect = withoutConnect ? null : new KafkaConnect(rig, Shape.PLAIN)) {
            Rig.say("Giving each contender its slot, then writing the backlog.");
            Rig.awaitLive(lazaret, lazaret.launch(Rig.launcher("1g")));
            lazaret.stop();
            if (atomic != null) {
                Rig.awaitLive(atomic, atomic.launch(Rig.launcher("1g")));
                atomic.stop();
            }
            if (connect != null) {
                Rig.awaitTrue(connect.target, "select count(*) = 1 from orders", connect.start());
                connect.stop();
            }
            rig.shop.sql("create publication native for table orders");
            rig.shop.sql("select pg_create_logical_replication_slot('native', 'pgoutput')");
            int changes = write(rig.shop, size);

            var results = new Results("%,d changes, rules on, 1 GB heap".formatted(changes), changes, "changes/s");
            results.add("Lazaret", drain(rig, lazaret, rig.warehouse));
            if (atomic != null) {
                results.add("Lazaret, atomic", drain(rig, atomic, whole));
            }
            if (connect != null) {
                results.add(KafkaConnect.NAME, drain(rig, connect));
            }
            results.add("Native replication", drainNatively(rig));
            Rig.say("%nEach target equals the source.");
        }
    }

    /** Transactions of 100 rows: 60% inserts, 30% updates, 10% deletes. */
    static int write(TestDatabase shop, int size) {
        int rounds = Math.max(1, size / CHANGES_A_ROUND);
        shop.sql("""
                do $$ begin
                  set synchronous_commit = off;
                  for b in 0..%1$d * 6 - 1 loop %2$s; commit; end loop;
                  for b in 0..%1$d * 3 - 1 loop
                    update orders set status = 'shipped', amount = amount + 1 where id between b * 200 + 1 and b * 200 + 100;
                    commit;
                  end loop;
                  for b in 0..%1$d - 1 loop delete from orders where id between b * 600 + 101 and b * 600 + 200; commit; end loop;
                end $$""".formatted(rounds, Orders.insert("b * 100 + 1", "b * 100 + 100")));
        shop.sql(Orders.LAST_ROWS);
        return rounds * CHANGES_A_ROUND;
    }

    private static Meter.Reading drain(Rig rig, TestLazaret lazaret, TestDatabase target) {
        rig.settle();
        Child process = lazaret.launch(Rig.launcher("1g"));
        rig.awaitSlot("active", process);
        Meter.Reading reading = finish(rig, rig.meter(lazaret, process), target, Orders.IN_WAREHOUSE, process);
        lazaret.stop();
        return reading;
    }

    private static Meter.Reading drain(Rig rig, KafkaConnect connect) {
        rig.settle();
        Child[] processes = connect.start();
        rig.awaitSlot("active and slot_name = '%s'".formatted(KafkaConnect.SLOT), processes);
        Meter.Reading reading = finish(rig, rig.meter(processes), connect.target, "orders", processes);
        connect.close();
        return reading;
    }

    private static Meter.Reading drainNatively(Rig rig) {
        TestDatabase replica = rig.targets.database("replica");
        replica.sql(Orders.TABLE + ";" + Orders.insert(0, 0));
        rig.settle();
        Database source = rig.shop.database();
        replica.sql("""
                create subscription native connection 'host=%s port=%d dbname=%s user=%s password=%s'
                publication native with (create_slot = false, copy_data = false)""".formatted(
                        Loopback.HOST, rig.sources.port(), rig.shop.name(), source.username(), source.password()));
        rig.awaitSlot("active and slot_name = 'native'");
        return finish(rig, rig.meter(), replica, "orders");
    }

    private static Meter.Reading finish(Rig rig, Meter meter, TestDatabase target, String table, Child... processes) {
        Rig.awaitTrue(target, Orders.lastRowsAreIn(table), processes);
        Meter.Reading reading = meter.stop();
        Orders.requireEqual(rig.shop, target, table);
        return reading;
    }
}
