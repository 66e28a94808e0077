package io.lazaret.platform.config;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The quality gates.
 *
 * @param defaults whether the gate {@code jump} is on
 * @param floodLimit how much of the store the open records of one source may take before it is paused
 * @param custom further gates by name; one called {@code jump} takes the place of the default
 */
public record GateProperties(
        @DefaultValue("true") boolean defaults,
        @DefaultValue("5GB") DataSize floodLimit,
        @DefaultValue Map<String, GateOptions> custom) {

    /** The gate that enforces {@link #floodLimit}. */
    public static final String FLOOD = "flood";

    /** The gate that validation trips at a message with a bad signature. */
    public static final String SIGNATURE = "signature";

    /** The gate that validation trips at a record that breaks a rule with the action {@code fail}. */
    public static final String FAIL = "fail";

    private static final GateOptions JUMP = new GateOptions(
            "*",
            null,
            Duration.ofMinutes(5),
            1000,
            "1%",
            5.0,
            Duration.ofDays(1),
            GateAction.ALERT,
            Duration.ofMinutes(15));

    public GateProperties {
        if (floodLimit.toBytes() <= 0) {
            throw new IllegalArgumentException("lazaret.gates.flood-limit must be a size such as 5GB.");
        }
        for (String name : custom.keySet()) {
            if (List.of(FLOOD, SIGNATURE, FAIL).contains(name) || !name.matches("[a-z0-9_-]{1,63}")) {
                throw new IllegalArgumentException(
                        "'%s' cannot name a gate. Use lower-case letters, digits, - and _; flood, signature and fail are taken."
                                .formatted(name));
            }
        }
    }

    /** The gates that watch a share of bad records, by name. */
    public SortedMap<String, GateOptions> all() {
        SortedMap<String, GateOptions> all = new TreeMap<>(defaults ? Map.of("jump", JUMP) : Map.of());
        all.putAll(custom);
        return all;
    }
}
