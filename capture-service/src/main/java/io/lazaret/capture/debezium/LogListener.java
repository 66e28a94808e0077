package io.lazaret.capture.debezium;

import io.lazaret.core.event.Operation;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Receives a source's log: whole transactions in commit order, on one thread. */
public interface LogListener {
    /** Called once the slot is held, so that nobody can move it any more, and before anything is read. */
    void slotHeld() throws SQLException;

    /** The commit's LSN follows commit order and is the same on every redelivery. */
    void begin(long commitLsn, Instant committedAt, int xid) throws SQLException;

    /** Comes before a table's first change, and again after its definition may have changed. */
    void relation(Relation relation);

    /** An insert has no old tuple and a delete no new one. An update has an old one if its identity changed or is full. */
    void change(long lsn, long relationOid, @Nullable Tuple oldTuple, @Nullable Tuple newTuple, Operation operation)
            throws SQLException;

    void truncate(long relationOid) throws SQLException;

    /** A transactional {@code pg_logical_emit_message}. */
    void message(String content);

    void commit(long endLsn) throws SQLException;

    /** Nothing is waiting to be read. */
    void idle() throws SQLException;

    /** The position up to which the source may forget its log. */
    long releasableLsn();
}
