package io.lazaret.sink.postgres;

import static java.util.stream.Collectors.joining;

import io.lazaret.core.schema.TableName;
import io.lazaret.platform.pg.Sql;
import io.lazaret.store.delivery.FactNames;
import java.util.List;
import java.util.stream.Stream;

/** The views over a stream's history. The stream's own columns come last, because a view can only grow at its end. */
final class FactViews {
    private FactViews() {}

    static List<TableName> namesOf(String stream) {
        return List.of(TableName.ofStream(stream), FactNames.settled(stream), FactNames.adjustments(stream));
    }

    static String drop(String stream) {
        return "drop view if exists " + namesOf(stream).stream().map(Sql::name).collect(joining(", "));
    }

    static String create(String stream, List<String> columns) {
        String history = Sql.name(FactNames.history(stream));
        String fields = Stream.concat(
                        Stream.of("_lz_version", "_lz_effective_from", "_lz_batch", "_lz_line"), columns.stream())
                .map(column -> "f." + Sql.name(column))
                .collect(joining(", "));
        String perSettlement =
                "from lazaret.settlements s, %s f where s.stream = %s".formatted(history, Sql.literal(stream));
        String sameEvent = "select from %s other where other._lz_key = f._lz_key".formatted(history);
        return """
                create or replace view %1$s as select %4$s from %5$s f where f._lz_replaced is null;

                create or replace view %2$s as select s.name as _lz_settlement, %4$s %6$s
                    and f._lz_arrival < s.pin and (f._lz_replaced is null or f._lz_replaced > s.pin);

                create or replace view %3$s as
                select s.name as _lz_settlement, -1 as _lz_sign, 'CORRECTION' as _lz_reason, %4$s %6$s
                    and f._lz_arrival < s.pin and f._lz_replaced > s.pin
                union all
                select s.name, 1, case when exists (%7$s and other._lz_arrival < s.pin) then 'CORRECTION'
                                       when exists (%7$s and other._lz_revision > 0) then 'REPAIR' else 'LATE' end, %4$s %6$s
                    and f._lz_arrival > s.pin and f._lz_replaced is null
                    and exists (%7$s and (other._lz_arrival < s.pin or other._lz_received_at <= s.settled_at))""".formatted(
                        Sql.name(TableName.ofStream(stream)),
                        Sql.name(FactNames.settled(stream)),
                        Sql.name(FactNames.adjustments(stream)),
                        fields,
                        history,
                        perSettlement,
                        sameEvent);
    }
}
