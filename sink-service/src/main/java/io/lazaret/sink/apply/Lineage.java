package io.lazaret.sink.apply;

import io.lazaret.core.event.Marker;
import io.lazaret.core.schema.Migration;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Carries records from before a table's migrations, such as late repairs, into the shape that the table has now. */
final class Lineage {
    private Lineage() {}

    /** {@code leftBehind} gets the rows that a rebuild has left no place for. */
    static List<Arrival> carry(
            Route route, TableName table, Version migrated, List<Arrival> arrivals, Consumer<Arrival> leftBehind) {
        if (migrated.equals(Version.ORIGIN)
                || arrivals.stream().noneMatch(arrival -> migrated.isAfter(arrival.version()))) {
            return arrivals;
        }
        List<Arrival> carried = arrivals;
        for (Migration migration : route.migrations(table)) {
            if (migration.keepsName() && !migration.since().isAfter(migrated)) {
                carried = through(migration, carried, leftBehind);
            }
        }
        return carried;
    }

    private static List<Arrival> through(Migration migration, List<Arrival> arrivals, Consumer<Arrival> leftBehind) {
        var carried = new ArrayList<Arrival>(arrivals.size());
        for (Arrival arrival : arrivals) {
            if (!migration.since().isAfter(arrival.version())) {
                carried.add(arrival);
            } else if (migration.action() == Migration.Action.ALTER || arrival.message() instanceof Marker) {
                carried.add(new Arrival(
                        migration.carry(arrival.message()),
                        arrival.partition(),
                        migration.after().version(),
                        arrival.version(),
                        arrival.fresh(),
                        arrival.replay()));
            } else {
                leftBehind.accept(arrival);
            }
        }
        return carried;
    }
}
