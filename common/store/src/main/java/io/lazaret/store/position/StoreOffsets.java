package io.lazaret.store.position;

import static java.util.Objects.requireNonNull;

import io.lazaret.platform.kafka.OffsetTable;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.platform.kafka.TopicHandler;
import java.sql.Connection;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** The offsets of readers whose effects are in the store. */
@Component
public final class StoreOffsets {
    private final JdbcTemplate jdbc;
    private final TransactionTemplate transactions;

    StoreOffsets(JdbcTemplate jdbc, TransactionTemplate transactions) {
        this.jdbc = jdbc;
        this.transactions = transactions;
    }

    public <T> T with(String reader, TopicHandler.OffsetWork<T> work) {
        return transactions.execute(status -> requireNonNull(jdbc.execute(
                (Connection connection) -> work.run(new OffsetTable("reader_offset", reader), connection))));
    }

    /** Moves the offsets and makes the effects in one transaction, or fails where another replica has read on. */
    public void commit(String reader, TopicBatch batch, Runnable effects) {
        with(reader, (offsets, connection) -> {
            offsets.advance(connection, batch);
            effects.run();
            return batch;
        });
    }
}
