package io.lazaret.system.kit;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.platform.pg.Sql;
import io.lazaret.platform.work.Worker;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Money that moves between two tables of a source, and a reader of the target who must always find the same sum. */
public final class Bank {
    public static final int ACCOUNTS = 200;
    public static final long TOTAL = 2L * ACCOUNTS * 1_000_000;
    public static final String TABLES = """
            create table checking (id int primary key, balance bigint not null, currency text not null default 'EUR');
            create table savings (like checking including all);
            insert into checking select g, 1000000 from generate_series(1, %d) g;
            insert into savings select * from checking""".formatted(ACCOUNTS);

    private final Set<Long> sums = ConcurrentHashMap.newKeySet();
    private final LongAdder reads = new LongAdder();

    public static String transfer(int from, int to, int amount) {
        return "update checking set balance = balance - %3$d where id = %1$d; update savings set balance = balance + %3$d where id = %2$d;"
                .formatted(from, to, amount);
    }

    /** It leaves the first ten accounts alone, and now and then touches all others. */
    public static String anyTransfer(Random dice) {
        return dice.nextInt(50) == 0
                ? "update checking set balance = balance + 7 where id between 11 and 200; update savings set balance = balance - 7 where id > 10"
                : transfer(dice.nextInt(11, ACCOUNTS + 1), dice.nextInt(11, ACCOUNTS + 1), dice.nextInt(-50, 51));
    }

    /** Transfers until it is closed. */
    public static Worker teller(TestDatabase source, long seed) {
        var dice = new Random(seed);
        return Worker.start("teller", worker -> {
            try (Connection connection = source.connect()) {
                while (worker.sleep(Duration.ofMillis(10))) {
                    Sql.execute(connection, anyTransfer(dice));
                }
            }
        });
    }

    /** Reads the sum of both tables in this schema, again and again, until it is closed. */
    public Worker auditor(TestDatabase target, String schema) {
        return Worker.start("auditor", worker -> audit(worker, target, schema));
    }

    private void audit(Worker worker, TestDatabase target, String schema) throws SQLException {
        String query = "select (select sum(balance) from %1$s.checking) + (select sum(balance) from %1$s.savings)"
                .formatted(schema);
        try (Connection connection = target.connect()) {
            while (worker.sleep(Duration.ofMillis(10))) {
                sums.addAll(Sql.query(connection, query, row -> row.getLong(1)));
                reads.increment();
            }
        }
    }

    public long reads() {
        return reads.sum();
    }

    public void assertEveryReadHadTheWholeSum() {
        assertThat(sums).as("the sums in %d reads of the target", reads()).containsExactly(TOTAL);
    }
}
