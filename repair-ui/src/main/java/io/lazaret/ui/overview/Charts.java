package io.lazaret.ui.overview;

import io.lazaret.control.overview.Trend;
import io.lazaret.control.overview.Trend.Point;
import io.lazaret.core.text.Shares;
import io.lazaret.store.count.Volume;
import io.lazaret.ui.frame.Show;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The four charts of a trend. */
record Charts(Trend trend) {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("d MMM HH:mm 'UTC'", Locale.ENGLISH).withZone(ZoneOffset.UTC);
    private static final List<Long> LAG_TOPS = List.of(10L, 30L, 60L, 120L, 300L, 600L, 1_800L, 3_600L);
    private static final List<Double> RATE_BOTTOMS = List.of(0.999, 0.99, 0.95, 0.9, 0.75, 0.5, 0.0);
    private static final long SECONDS_AN_HOUR = 3_600;

    List<Chart> all() {
        return List.of(throughput(), freshness(), validRate(), reasons());
    }

    /** Where the time axis begins. */
    String start() {
        return TIME.format(trend.points().get(0).at());
    }

    private Chart throughput() {
        List<Long> counts =
                trend.points().stream().map(point -> point.volume().intake()).toList();
        long top = Chart.roundUp((double) Collections.max(counts));
        return new Chart(
                "Throughput",
                Show.count(total().intake(), "record") + ", by " + stepName(),
                Show.number(top),
                "0",
                List.of(new Chart.Layer(
                        null,
                        "series-0",
                        Chart.bars(List.of(new Chart.Series("", "", counts)), top)
                                .get(0)
                                .path())),
                hints(step -> Show.count(counts.get(step), "record")));
    }

    private Chart freshness() {
        List<OptionalDouble> lags = values(Point::lagSeconds);
        OptionalDouble worst =
                lags.stream().flatMapToDouble(OptionalDouble::stream).max();
        double most = worst.orElse(0);
        long top = LAG_TOPS.stream()
                .filter(round -> round >= most)
                .findFirst()
                .orElseGet(() -> SECONDS_AN_HOUR * Chart.roundUp(most / SECONDS_AN_HOUR));
        return new Chart(
                "Freshness",
                lag(worst, "at worst %s behind the source"),
                Show.seconds(top),
                "0",
                List.of(Chart.line(lags, 0, (double) top)),
                hints(step -> lag(lags.get(step), "%s behind")));
    }

    private static String lag(OptionalDouble seconds, String wording) {
        return seconds.isEmpty()
                ? "not measured"
                : wording.replace("%s", Show.seconds(Math.round(seconds.getAsDouble())));
    }

    private Chart validRate() {
        List<OptionalDouble> rates = values(point -> point.volume().validRate());
        double worst =
                rates.stream().flatMapToDouble(OptionalDouble::stream).min().orElse(0);
        double bottom = RATE_BOTTOMS.stream()
                .filter(round -> round <= worst)
                .findFirst()
                .orElseThrow();
        return new Chart(
                "Valid rate",
                rate(total()),
                Shares.text(1),
                Shares.text(bottom),
                List.of(Chart.line(rates, bottom, 1)),
                hints(step -> rate(trend.points().get(step).volume())));
    }

    private static String rate(Volume volume) {
        Double rate = volume.validRate();
        return rate == null ? "no records" : Shares.text(rate) + " passed";
    }

    private Chart reasons() {
        List<Trend.Reason> reasons = trend.reasons();
        List<Chart.Series> stack = IntStream.range(0, reasons.size())
                .mapToObj(rank -> new Chart.Series(
                        reasons.get(rank).code(),
                        "series-" + rank,
                        reasons.get(rank).records()))
                .toList();
        long top = Chart.roundUp((double) IntStream.range(0, trend.points().size())
                .mapToLong(step -> stack.stream()
                        .mapToLong(series -> series.counts().get(step))
                        .sum())
                .max()
                .orElseThrow());
        return new Chart(
                "Reasons",
                "%s held, %s dropped".formatted(Show.number(total().held()), Show.number(total().dropped())),
                Show.number(top),
                "0",
                Chart.bars(stack, top),
                hints(step -> stack.stream()
                        .filter(series -> series.counts().get(step) > 0)
                        .map(series -> Show.number(series.counts().get(step)) + " " + series.label())
                        .reduce((some, next) -> some + ", " + next)
                        .orElse("none")));
    }

    private Volume total() {
        return trend.points().stream().map(Point::volume).reduce(Volume.NONE, Volume::plus);
    }

    private String stepName() {
        return trend.stepSeconds() == 60 ? "the minute" : Show.seconds(trend.stepSeconds());
    }

    private List<OptionalDouble> values(Function<Point, @Nullable Double> part) {
        return trend.points().stream()
                .map(point -> Stream.ofNullable(part.apply(point))
                        .mapToDouble(Double::doubleValue)
                        .findFirst())
                .toList();
    }

    private List<String> hints(IntFunction<String> text) {
        return IntStream.range(0, trend.points().size())
                .mapToObj(step -> TIME.format(trend.points().get(step).at()) + ": " + text.apply(step))
                .toList();
    }
}
