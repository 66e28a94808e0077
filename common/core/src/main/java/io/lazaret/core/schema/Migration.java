package io.lazaret.core.schema;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Hold;
import io.lazaret.core.event.KeyRange;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Row;
import io.lazaret.core.version.Version;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a target does to one table, once, for an approved {@link ShapeChange}. Older records can still come afterwards,
 * as repairs and replays, and are carried into the new shape.
 *
 * @param renamed new names by old ones
 * @param nulled columns that stay, and become NULL in every row
 * @param retyped by their new names; a value that does not convert becomes NULL until the sync that follows
 */
public record Migration(
        Action action,
        Version since,
        TableSchema before,
        TableSchema after,
        Map<String, String> renamed,
        List<String> nulled,
        List<String> dropped,
        List<String> retyped) {

    public enum Action {
        ALTER,
        /** Removes every row older than {@code since}, alters the columns, and takes the new key. */
        REBUILD,
        /** Gives the table the name of {@code after}. */
        MOVE,
        DROP
    }

    public boolean keepsName() {
        return action == Action.ALTER || action == Action.REBUILD;
    }

    public String newNameOf(String column) {
        return renamed.getOrDefault(column, column);
    }

    /** An older change, hold or marker as it reads after an {@code ALTER}. Markers also outlast a {@code REBUILD}. */
    public Message carry(Message older) {
        if (older instanceof Change change) {
            return new Change(
                    change.eventId(),
                    change.source(),
                    change.table(),
                    after.version(),
                    change.operation(),
                    change.version(),
                    carry(change.key(), after.key()),
                    carry(change.before()),
                    carry(change.after()),
                    change.image(),
                    change.origin(),
                    change.onlyTarget());
        }
        if (older instanceof Hold hold) {
            return new Hold(
                    hold.eventId(),
                    hold.source(),
                    hold.table(),
                    after.version(),
                    hold.version(),
                    carry(hold.key(), after.key()));
        }
        var marker = (Marker) older;
        // A rebuild has left an older sync nothing to sweep, but it must still be seen to end.
        boolean sweepsNothing = action == Action.REBUILD && marker.kind() == Marker.Kind.SYNC_ENDED;
        KeyRange range = sweepsNothing ? null : marker.range();
        return new Marker(
                sweepsNothing ? Marker.Kind.RESHAPED : marker.kind(),
                marker.source(),
                marker.table(),
                after.version(),
                marker.floor(),
                marker.at(),
                marker.syncId(),
                range == null ? null : new KeyRange(newNameOf(range.column()), range.from(), range.to()));
    }

    private @Nullable Row carry(@Nullable Row row) {
        return row == null ? null : carry(row, after.columnNames());
    }

    private Row carry(Row row, List<String> names) {
        var values = new String[names.size()];
        for (int i = 0; i < row.size(); i++) {
            int place = names.indexOf(newNameOf(row.names().get(i)));
            if (place >= 0) {
                values[place] = row.value(i);
            }
        }
        return new Row(names, values);
    }
}
