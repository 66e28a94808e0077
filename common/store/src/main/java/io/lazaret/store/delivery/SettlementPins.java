package io.lazaret.store.delivery;

import io.lazaret.core.schema.TableName;
import io.lazaret.platform.pg.Sql;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** The part of a settlement that lives in its target, beside the events. */
@Component
public class SettlementPins {
    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(30);
    private static final Duration SCAN_PATIENCE = Duration.ofMinutes(10);
    private static final int ITEMS = 100;

    private final TargetAccess targets;

    SettlementPins(TargetAccess targets) {
        this.targets = targets;
    }

    /**
     * Pins the versions that the target has, between two of its batches. A name that is pinned already keeps its pin.
     *
     * @return when it was pinned, or nothing if no event of the stream has reached the target
     */
    public Optional<Instant> pin(String target, String stream, String name, Instant now) {
        return targets.ask(
                target,
                LOCK_PATIENCE,
                jdbc -> TargetAccess.placeOf(jdbc, stream, TableName.ofStream(stream))
                        .map(place -> {
                            jdbc.sql("select number from lazaret.tables where source = ? for update")
                                    .param(stream)
                                    .query()
                                    .listOfRows();
                            return jdbc.sql("""
                    insert into lazaret.settlements as s values (?, ?, nextval('lazaret.arrivals'), ?)
                    on conflict (stream, name) do update set pin = s.pin returning settled_at""")
                                    .params(stream, name, now.atOffset(ZoneOffset.UTC))
                                    .query(OffsetDateTime.class)
                                    .single()
                                    .toInstant();
                        }));
    }

    public long eventCount(String target, String stream, String name) {
        return targets.ask(
                target,
                SCAN_PATIENCE,
                jdbc -> jdbc.sql("select count(*) from %s where _lz_settlement = ?"
                                .formatted(Sql.name(FactNames.settled(stream))))
                        .param(name)
                        .query(Long.class)
                        .single());
    }

    public Adjustments adjustments(Settlement settlement) {
        return targets.ask(settlement.target(), SCAN_PATIENCE, jdbc -> {
            var counts = new long[3];
            List<Adjustments.Item> items = jdbc.sql("""
                    select _lz_reason, _lz_batch, _lz_line, count(*) filter (where _lz_reason = 'CORRECTION') over (),
                        count(*) filter (where _lz_reason = 'REPAIR') over (), count(*) filter (where _lz_reason = 'LATE') over ()
                    from %s where _lz_settlement = ? and _lz_sign = 1 order by 1, 2, 3 limit ?""".formatted(Sql.name(FactNames.adjustments(settlement.stream()))))
                    .params(settlement.name(), ITEMS)
                    .query((row, number) -> {
                        for (int i = 0; i < counts.length; i++) {
                            counts[i] = row.getLong(4 + i);
                        }
                        return new Adjustments.Item(
                                Adjustments.Reason.valueOf(row.getString(1)), row.getString(2), row.getLong(3));
                    })
                    .list();
            return new Adjustments(counts[0], counts[1], counts[2], items);
        });
    }
}
