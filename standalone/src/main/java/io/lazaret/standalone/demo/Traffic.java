package io.lazaret.standalone.demo;

import io.lazaret.platform.pg.Database;
import io.lazaret.platform.work.Worker;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** The shop's customers: ten orders a second, each also a checkout event. */
record Traffic(Database shop, Checkouts checkouts) implements Worker.Job {
    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final int ORDERS_AT_ONCE = 2;

    @Override
    public void run(Worker worker) throws SQLException {
        try (Connection connection = shop.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("reset search_path");
            while (worker.sleep(PAUSE)) {
                statement.execute("call trade(%d)".formatted(ORDERS_AT_ONCE));
                checkouts.send(ORDERS_AT_ONCE);
            }
        }
    }
}
