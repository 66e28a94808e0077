package io.lazaret.sink.reconcile.compare;

import io.lazaret.core.event.Row;
import io.lazaret.core.version.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table in a target, which also knows how each key came to be as it is. A table or column that is not there is empty. */
public interface TargetSide extends Side {
    /**
     * What has reached the target for one key. It differs after every change to the key.
     *
     * @param version of the key's row, or else the newer of its deletion and the table's floor
     * @param hold the newest change that is withheld from the key
     */
    record Mark(Version version, @Nullable Version hold) {}

    /** One for each key, in their order. */
    List<Mark> marks(List<Row> keys);

    /** How many deletions the target remembers. */
    long deletedKeys();
}
