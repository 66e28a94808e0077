package io.lazaret.sink.apply;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Hold;
import io.lazaret.core.event.Row;
import io.lazaret.core.version.Version;
import java.util.ArrayList;
import java.util.List;

/**
 * What a run of records comes to, with each key at most once among the changes.
 *
 * @param inserts rows whose keys the table does not have or, if it {@link TargetTable#takesNewRowsOnTrust}, hardly ever has
 * @param upserts rows whose keys it may have
 * @param released holds that their key's version has reached
 */
public record TableWrite(
        List<Change> inserts,
        List<Change> upserts,
        List<Change> deletes,
        List<NewHold> holds,
        List<Released> released) {
    /** A hold, with the hash under which its receipt will be given. */
    @SuppressWarnings("ArrayRecordComponent") // It is only passed on.
    public record NewHold(Hold hold, byte[] keyHash) {}

    public record Released(Row key, Version version) {}

    TableWrite() {
        this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }
}
