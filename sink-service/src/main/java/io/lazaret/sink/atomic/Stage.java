package io.lazaret.sink.atomic;

import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.sink.apply.Target;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where one source's records wait inside a target, out of its readers' sight, until their transactions are whole. It
 * shares its transaction with the {@link Target} that it came from.
 */
public interface Stage {
    /** A target that can change all of its tables in one commit. */
    interface Owner extends Target {
        Stage stage();
    }

    /** How far a partition has been staged: its highest barrier, and when its latest record is due. */
    record Reach(Commit barrier, Commit due) {
        static final Reach NOTHING = new Reach(Commit.FIRST, Commit.FIRST);
    }

    /** A withheld or refused change that nothing has overtaken. */
    @SuppressWarnings("ArrayRecordComponent") // It is only passed on.
    record StandingHold(TableName table, String keyId, Version version, byte[] keyHash) {}

    /** By partition. It lacks those that have brought nothing yet. */
    Map<Integer, Reach> reaches();

    void reach(int partition, Reach reach);

    /** A partition's ids rise in the order of its parcels. */
    void add(List<Parcel> parcels);

    /** Waits until no other replica publishes, and keeps them out until the transaction ends. */
    void lock();

    /** The parcels with something due by then, in their order. */
    List<Long> dueBy(Commit commit);

    /** When the last record of the so many earliest parcels is due. Empty for an empty stage. */
    Optional<Commit> endOfEarliest(int parcels);

    /** By partition. */
    Map<Integer, Long> lastIds(int partitions);

    /** The next few of a partition, in their order. */
    List<Long> idsAfter(int partition, long id);

    Optional<Parcel> get(long id);

    /** Notes when the first record that is left is due, or with none removes the parcel. */
    void published(long id, @Nullable Commit rest);

    /**
     * Shows the holds that this transaction has left, some at a time and oldest first, until there is an answer. It
     * leaves out those of a sync's rows, which belong to no source transaction.
     */
    <T> Optional<T> searchNewHolds(Function<List<StandingHold>, Optional<T>> question);

    void commit() throws SQLException;

    void rollBack() throws SQLException;
}
