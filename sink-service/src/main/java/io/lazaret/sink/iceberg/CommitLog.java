package io.lazaret.sink.iceberg;

import io.lazaret.core.event.Barrier;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.platform.kafka.OffsetTable;
import io.lazaret.platform.pg.Database;
import io.lazaret.platform.pg.Sql;
import io.lazaret.sink.apply.FactTable;
import io.lazaret.sink.apply.PartitionMark;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * One reader's session in the store. Iceberg commits one table at a time, so a transaction here decides for all tables
 * of a batch: it moves the offsets and names the drafts, which whoever has the next turn must publish.
 */
final class CommitLog implements AutoCloseable {
    /** A table that the reader has made, and its draft that is not yet known to be published. */
    record Place(
            String role,
            TableName name,
            UUID uuid,
            @Nullable String draft) {}

    private static final int TENDED_AT_ONCE = 3;

    private final Connection connection;
    private final JdbcClient jdbc;
    private final String source;
    private final String reader;

    CommitLog(Database store, String source, String reader) throws SQLException {
        this.source = source;
        this.reader = reader;
        connection = store.connect();
        jdbc = JdbcClient.create(new SingleConnectionDataSource(connection, true));
        try {
            // The turn of a replica whose machine has died ends with its session.
            Sql.execute(
                    connection,
                    "reset search_path; set tcp_keepalives_idle = 10; set tcp_keepalives_interval = 5; set tcp_keepalives_count = 3");
            connection.setAutoCommit(false);
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    Connection connection() {
        return connection;
    }

    OffsetTable offsets() {
        return new OffsetTable("reader_offset", reader);
    }

    /** The reader's name is the statement's first parameter. */
    JdbcClient.StatementSpec sql(String statement, Object... more) {
        return jdbc.sql(statement).param(reader).params(more);
    }

    /** Waits until no other replica writes this source's tables. */
    void takeTurn() {
        sql("select pg_advisory_lock(hashtextextended('lake ' || ?, 0))")
                .query()
                .listOfRows();
    }

    /** The turn lasts as long as the session. */
    void requireTurn() {
        sql("select ?").query().listOfRows();
    }

    void endTurn() throws SQLException {
        sql("select pg_advisory_unlock(hashtextextended('lake ' || ?, 0))")
                .query()
                .listOfRows();
        commit();
    }

    void commit() throws SQLException {
        connection.commit();
    }

    /** As {@code partition=next offset}, with commas between. */
    String offsetsText() {
        return sql("select coalesce(string_agg(partition || '=' || next_offset, ',' order by partition), '') from reader_offset where reader = ?")
                .query(String.class)
                .single();
    }

    Map<Integer, PartitionMark> marks() {
        var marks = new HashMap<Integer, PartitionMark>();
        sql("select number, highest, barrier, through from lake_partition where reader = ?")
                .query(row -> {
                    byte[] version = row.getBytes(3);
                    Barrier barrier = version == null
                            ? null
                            : new Barrier(
                                    source,
                                    Version.fromBytes(version),
                                    row.getObject(4, OffsetDateTime.class).toInstant());
                    marks.put(row.getInt(1), new PartitionMark(Version.fromBytes(row.getBytes(2)), barrier));
                });
        return marks;
    }

    void mark(int partition, PartitionMark mark) {
        Barrier barrier = mark.barrier();
        sql("""
                insert into lake_partition values (?, ?, ?, ?, ?) on conflict (reader, number)
                do update set highest = excluded.highest, barrier = excluded.barrier, through = excluded.through""", partition, mark.highest().toBytes())
                .param(4, barrier == null ? null : barrier.version().toBytes(), Types.BINARY)
                .param(
                        5,
                        barrier == null ? null : barrier.through().atOffset(ZoneOffset.UTC),
                        Types.TIMESTAMP_WITH_TIMEZONE)
                .update();
    }

    long highestLine(FactTable.Lane lane) {
        return sql(
                        "select highest from lake_line where reader = ? and batch = ? and partition = ?",
                        lane.batch(),
                        lane.partition())
                .query(Long.class)
                .optional()
                .orElse(-1L);
    }

    void noteHighestLine(FactTable.Lane lane, long line) {
        sql(
                        "insert into lake_line values (?, ?, ?, ?) on conflict (reader, batch, partition) do update set highest = excluded.highest",
                        lane.batch(),
                        lane.partition(),
                        line)
                .update();
    }

    Optional<Place> placeOf(String role) {
        return places("role = ?", role).stream().findFirst();
    }

    List<Place> drafted() {
        return places("draft is not null order by role");
    }

    /** A few of the tables that have not been cleaned for an hour. */
    List<Place> untended() {
        return places("tended_at < now() - interval '1 hour' order by tended_at limit ?", TENDED_AT_ONCE);
    }

    private List<Place> places(String condition, Object... parameters) {
        return sql("select role, name, uuid, draft from lake_table where reader = ? and " + condition, parameters)
                .query((row, number) -> new Place(
                        row.getString(1),
                        TableName.parse(row.getString(2)),
                        row.getObject(3, UUID.class),
                        row.getString(4)))
                .list();
    }

    void keep(Place place) {
        sql("""
                insert into lake_table (reader, role, name, uuid, draft) values (?, ?, ?, ?, ?) on conflict (reader, role)
                do update set name = excluded.name, uuid = excluded.uuid, draft = excluded.draft""", place.role(), place.name().id(), place.uuid())
                .param(5, place.draft(), Types.VARCHAR)
                .update();
    }

    void forget(String role) {
        sql("delete from lake_table where reader = ? and role = ?", role).update();
    }

    void tended(String role) {
        sql("update lake_table set tended_at = now() where reader = ? and role = ?", role)
                .update();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
