package io.lazaret.sink.apply;

import io.lazaret.core.event.Event;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.platform.kafka.ReplayMark;
import io.lazaret.store.delivery.Receipt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies a batch of one stream's events: each id and version once, and never in two readings. */
final class FactApplier {
    record Delivery(Event event, int partition, @Nullable ReplayMark replay) {}

    /** A redelivery is a line that has come this way before, and has been counted then. */
    private record Line(
            Event event, boolean redelivered, @Nullable ReplayMark replay) {}

    private final Route route;
    private final TargetTransaction transaction;
    private final Effects effects;
    private final List<Delivery> deliveries;
    private final FactTable table;

    FactApplier(Route route, TargetTransaction transaction, Effects effects, List<Delivery> deliveries) {
        this.route = route;
        this.transaction = transaction;
        this.effects = effects;
        this.deliveries = deliveries;
        this.table = transaction.facts(shapeOf(deliveries.get(0).event()));
    }

    void apply() {
        List<Line> lines = lines();
        int start = 0;
        for (int end = 1; end <= lines.size(); end++) {
            Event first = lines.get(start).event();
            if (end == lines.size() || lines.get(end).event().schemaVersion() != first.schemaVersion()) {
                applyRun(shapeOf(first), lines.subList(start, end));
                start = end;
            }
        }
    }

    private TableSchema shapeOf(Event event) {
        return route.shape(event.table(), event.schemaVersion());
    }

    private List<Line> lines() {
        var highest = new HashMap<FactTable.Lane, Long>();
        var lines = new ArrayList<Line>(deliveries.size());
        for (Delivery delivery : deliveries) {
            Event event = delivery.event();
            boolean redelivered = false;
            if (event.revision() == 0 && delivery.replay() == null) {
                var lane = new FactTable.Lane(event.provenance().batch(), delivery.partition());
                redelivered = event.provenance().line() <= highest.computeIfAbsent(lane, table::highestLine);
                if (!redelivered) {
                    highest.put(lane, event.provenance().line());
                }
            }
            lines.add(new Line(event, redelivered, delivery.replay()));
        }
        highest.forEach(table::noteHighestLine);
        return lines;
    }

    private void applyRun(TableSchema shape, List<Line> run) {
        try {
            table.fit(shape);
        } catch (Refused refused) {
            run.forEach(line -> refuse(line, refused, effects));
            return;
        }
        Bisection.apply(
                transaction,
                effects,
                run,
                (part, partEffects) -> write(shape, part, partEffects),
                (line, refused) -> refuse(line, refused, effects));
    }

    private void write(TableSchema shape, List<Line> run, Effects runEffects) {
        var known = new HashMap<>(
                table.versions(run.stream().map(line -> line.event().eventId()).toList()));
        var added = new ArrayList<Event>(run.size());
        var corrected = new HashSet<String>();
        for (Line line : run) {
            Event event = line.event();
            List<FactTable.Stored> versions = known.computeIfAbsent(event.eventId(), unused -> new ArrayList<>(1));
            FactTable.Stored same = find(versions, event.eventVersion());
            if (same == null) {
                if (!versions.isEmpty()) {
                    corrected.add(event.eventId());
                    runEffects.correction();
                }
                versions.add(new FactTable.Stored(event.eventVersion(), event.contentHash()));
                added.add(event);
                runEffects.count(event, line.replay(), Outcome.APPLIED);
            } else if (!same.contentHash().equals(event.contentHash())) {
                if (line.replay() != null && !line.replay().closesGap()) {
                    // A later contract may read the same bytes otherwise. The first reading stands.
                    runEffects.count(event, line.replay(), Outcome.SUPERSEDED);
                } else {
                    refuse(line, conflict(), runEffects);
                }
                continue;
            } else if (!line.redelivered()) {
                runEffects.count(event, line.replay(), Outcome.DUPLICATE);
            }
            if (event.revision() > 0) {
                runEffects.receipt(receiptOf(event));
            }
        }
        table.append(shape, added, corrected);
    }

    private static FactTable.@Nullable Stored find(List<FactTable.Stored> versions, long version) {
        for (FactTable.Stored stored : versions) {
            if (stored.version() == version) {
                return stored;
            }
        }
        return null;
    }

    private static Refused conflict() {
        return new Refused(
                "CONFLICTING_EVENT", "an event with this id and version has already arrived with other content");
    }

    private Receipt receiptOf(Event event) {
        byte[] keyHash = route.keyHash(event);
        return new Receipt(
                route.target(),
                route.source(),
                event.table(),
                keyHash,
                Version.ORIGIN.withRevision(event.revision()),
                false);
    }

    private static void refuse(Line line, Refused refused, Effects effects) {
        if (!line.redelivered()) {
            effects.refusal(refused.of(line.event()));
            effects.count(line.event(), line.replay(), Outcome.REFUSED);
        }
    }
}
