package io.lazaret.control.gate;

import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.text.Sizes;
import io.lazaret.platform.config.GateAction;
import io.lazaret.platform.config.GateOptions;
import io.lazaret.platform.config.GateProperties;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.gate.Trip;
import io.lazaret.store.gate.Trips;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Looking at the gates, and releasing those that have tripped. */
@Service
@MayBrowse
public class Gates {
    /**
     * A gate as it is configured.
     *
     * @param source a glob
     * @param condition when it trips, in words
     */
    public record Gate(String name, String source, String condition, GateAction action) {}

    private final GateProperties properties;
    private final Trips trips;

    Gates(LazaretProperties properties, Trips trips) {
        this.properties = properties.gates();
        this.trips = trips;
    }

    @Narrowed(Right.BROWSE)
    public List<Gate> list() {
        List<Gate> gates = new ArrayList<>();
        properties
                .all()
                .forEach((name, gate) -> gates.add(new Gate(name, gate.source(), condition(gate), gate.action())));
        String flood = "open records take more than %s of the store"
                .formatted(Sizes.text(properties.floodLimit().toBytes()));
        gates.add(new Gate(GateProperties.FLOOD, "*", flood, GateAction.PAUSE));
        gates.add(new Gate(GateProperties.SIGNATURE, "*", "a message has a bad signature", GateAction.PAUSE));
        gates.add(new Gate(GateProperties.FAIL, "*", "a record breaks a rule with the action fail", GateAction.PAUSE));
        gates.removeIf(gate -> !gate.source().equals("*") && !Actor.current().may(Right.BROWSE, gate.source()));
        return gates;
    }

    /** All that are open, then the last hundred released. */
    @Narrowed(Right.BROWSE)
    public List<Trip> trips() {
        return trips.recent().stream()
                .filter(trip -> Actor.current().may(Right.BROWSE, trip.source()))
                .toList();
    }

    /**
     * Ends a trip, and with it the pause and the alert. A rollback stays in force.
     *
     * @param grace how long the gate then looks away from this source; by default as the gate says
     */
    @Narrowed(Right.OPERATE)
    public Trip release(long tripId, @Nullable String reason, @Nullable Duration grace) {
        Actor.current().require(Right.OPERATE, trips.get(tripId).source());
        if (grace != null && (grace.isNegative() || grace.compareTo(GateOptions.LONGEST_GRACE) > 0)) {
            throw LazaretException.invalid("BAD_GRACE", "The grace is from 0 minutes to 7 days. Nothing was released.");
        }
        GateOptions gate = properties.all().get(trips.get(tripId).gate());
        Duration usual = gate == null ? Duration.ZERO : gate.grace();
        return trips.release(
                tripId, Actor.current().name(), StatedReason.require(reason), Objects.requireNonNullElse(grace, usual));
    }

    private static String condition(GateOptions gate) {
        List<String> limits = new ArrayList<>();
        if (gate.budget() != null) {
            limits.add(gate.budget());
        }
        if (gate.baseline() != null) {
            limits.add(BigDecimal.valueOf(gate.baseline()).stripTrailingZeros().toPlainString()
                    + " times the usual share");
        }
        return String.format(
                Locale.ROOT,
                "%s exceed %s within %d min, of at least %,d",
                gate.reason() == null ? "held records" : "records with " + gate.reason(),
                String.join(" and ", limits),
                gate.window().toMinutes(),
                gate.minSample());
    }
}
