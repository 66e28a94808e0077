package io.lazaret.platform.config;

import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * One gate. It watches each matching source by itself, and trips when the share of bad records passes all its limits.
 *
 * @param source a glob over sources and streams
 * @param reason a glob over reason codes, each watched by itself; without it, all held records count together
 * @param budget a fixed limit, such as {@code 2%}
 * @param baseline a limit of so many times the source's own share in the {@code baselinePeriod} before the window
 * @param grace how long after a release the gate looks away, so that the backlog can pass
 */
public record GateOptions(
        @DefaultValue("*") String source,
        @Nullable String reason,
        @DefaultValue("5m") Duration window,
        @DefaultValue("1000") int minSample,
        @Nullable String budget,
        @Nullable Double baseline,
        @DefaultValue("24h") Duration baselinePeriod,
        @DefaultValue("alert") GateAction action,
        @DefaultValue("15m") Duration grace) {

    public static final Duration LONGEST_GRACE = Duration.ofDays(7);

    private static final Duration LONGEST_PERIOD = Duration.ofDays(7);

    public GateOptions {
        if (budget == null && baseline == null) {
            throw new IllegalArgumentException(
                    "A gate needs a limit. Give it a budget such as 2%, a baseline such as 5, or both.");
        }
        if (budget != null && !budget.matches("[0-9]{1,2}(\\.[0-9]{1,6})? ?%")) {
            throw new IllegalArgumentException(
                    "The budget '%s' is no percentage below 100. Write it with its sign, as in 0.5%%."
                            .formatted(budget));
        }
        if (baseline != null && !(baseline > 1)) {
            throw new IllegalArgumentException(
                    "A baseline is how many times the usual share is too much. Give more than 1.");
        }
        if (minSample < 1) {
            throw new IllegalArgumentException("A gate's min-sample is at least 1.");
        }
        if (grace.isNegative() || grace.compareTo(LONGEST_GRACE) > 0) {
            throw new IllegalArgumentException("A gate's grace is from 0m to 7d.");
        }
        requireWholeMinutes("window", window);
        requireWholeMinutes("baseline-period", baselinePeriod);
    }

    /** The budget as a fraction, which is 0 where there is none. */
    public BigDecimal budgetShare() {
        return budget == null
                ? BigDecimal.ZERO
                : new BigDecimal(budget.replace("%", "").strip()).movePointLeft(2);
    }

    private static void requireWholeMinutes(String name, Duration period) {
        if (period.toMinutes() < 1
                || period.compareTo(LONGEST_PERIOD) > 0
                || !period.equals(Duration.ofMinutes(period.toMinutes()))) {
            throw new IllegalArgumentException("A gate's %s is whole minutes, from 1m to 7d.".formatted(name));
        }
    }
}
