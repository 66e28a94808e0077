package io.lazaret.platform.config;

import java.time.Duration;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The quality gates.
 *
 * @param defaults whether the gates {@code jump} and {@code signature} are on
 * @param floodLimit how much of the store the open records of one source may take before it is paused
 * @param custom further gates by name; one with the name of a default takes its place
 */
public record GateProperties(
        @DefaultValue("true") boolean defaults,
        @DefaultValue("5GB") DataSize floodLimit,
        @DefaultValue Map<String, GateOptions> custom) {

    /** The name of the gate that enforces {@link #floodLimit}. */
    public static final String FLOOD = "flood";

    private static final Duration WINDOW = Duration.ofMinutes(5);
    private static final Duration DAY = Duration.ofDays(1);
    private static final Map<String, GateOptions> DEFAULTS = Map.of(
            "jump", new GateOptions("*", null, WINDOW, 1000, "1%", 5.0, DAY, GateAction.ALERT, Duration.ofMinutes(15)),
            "signature",
                    new GateOptions("*", "BAD_SIGNATURE", WINDOW, 1, "0%", null, DAY, GateAction.PAUSE, Duration.ZERO));

    public GateProperties {
        if (floodLimit.toBytes() <= 0) {
            throw new IllegalArgumentException("lazaret.gates.flood-limit must be a size such as 5GB.");
        }
        for (String name : custom.keySet()) {
            if (name.equals(FLOOD) || !name.matches("[a-z0-9_-]{1,63}")) {
                throw new IllegalArgumentException(
                        "'%s' cannot name a gate. Use lower-case letters, digits, - and _, and set the flood gate with flood-limit."
                                .formatted(name));
            }
        }
    }

    /** The gates that watch a share of bad records, by name. */
    public SortedMap<String, GateOptions> all() {
        SortedMap<String, GateOptions> all = new TreeMap<>(defaults ? DEFAULTS : Map.of());
        all.putAll(custom);
        return all;
    }
}
