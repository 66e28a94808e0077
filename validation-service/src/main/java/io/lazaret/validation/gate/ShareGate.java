package io.lazaret.validation.gate;

import io.lazaret.core.schema.Glob;
import io.lazaret.platform.config.GateOptions;
import io.lazaret.store.gate.Sample;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides whether the share of bad records in a window is beyond a gate's limits. */
final class ShareGate {
    /** Why the gate trips, and the rule version that found most of the bad records. */
    record Breach(String cause, int ruleVersion) {}

    private final GateOptions options;
    private final Glob sources;
    private final @Nullable Glob reasons;

    ShareGate(GateOptions options) {
        this.options = options;
        sources = new Glob(options.source());
        reasons = options.reason() == null ? null : new Glob(options.reason());
    }

    GateOptions options() {
        return options;
    }

    boolean watches(String source) {
        return sources.matches(source);
    }

    /** The baseline is a long read, so it is asked for only once the budget is spent. */
    Optional<Breach> judge(Sample window, Supplier<Sample> baseline) {
        if (window.judged() < options.minSample()) {
            return Optional.empty();
        }
        BigDecimal allowed = options.budgetShare().multiply(BigDecimal.valueOf(window.judged()));
        return window.faults().stream()
                .map(Sample.Faults::reason)
                .distinct()
                .filter(this::counts)
                .filter(reason -> BigDecimal.valueOf(window.records(reason)).compareTo(allowed) > 0)
                .flatMap(reason -> limitPassed(reason, window, baseline).stream()
                        .map(limit -> new Breach(cause(reason, window, limit), window.mainRuleVersion(reason))))
                .findFirst();
    }

    private boolean counts(String reason) {
        boolean total = reason.equals(Sample.ANY_HELD);
        return reasons == null ? total : !total && reasons.matches(reason);
    }

    private Optional<String> limitPassed(String reason, Sample window, Supplier<Sample> baseline) {
        Double factor = options.baseline();
        if (factor == null) {
            return Optional.of("a budget of " + options.budget());
        }
        Sample before = baseline.get();
        // A spotless past counts as one bad record, or else the first ever would be an infinite jump.
        double usual = Math.max(1.0, (double) before.records(reason)) / Math.max(1, before.judged());
        return before.judged() >= options.minSample() && window.records(reason) > factor * usual * window.judged()
                ? Optional.of("its usual " + percent(before.records(reason), before.judged()))
                : Optional.empty();
    }

    private String cause(String reason, Sample window, String limit) {
        return String.format(
                Locale.ROOT,
                "%,d of %,d records (%s) %s within %d min, against %s",
                window.records(reason),
                window.judged(),
                percent(window.records(reason), window.judged()),
                reason.equals(Sample.ANY_HELD) ? "were held" : "had " + reason,
                options.window().toMinutes(),
                limit);
    }

    private static String percent(long part, long whole) {
        return BigDecimal.valueOf(part * 100)
                        .divide(BigDecimal.valueOf(whole), new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString()
                + "%";
    }
}
