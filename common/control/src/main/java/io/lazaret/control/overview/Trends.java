package io.lazaret.control.overview;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static java.util.stream.Collectors.toMap;

import io.lazaret.control.proof.Ledgers;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.store.count.Volume;
import io.lazaret.store.count.Volumes;
import io.lazaret.store.count.Volumes.Step;
import io.lazaret.store.monitor.Lags;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Throughput, freshness, valid rate and reasons over time. */
@Service
@MayBrowse
public class Trends {
    private static final int NAMED_REASONS = 4;

    private final Ledgers ledgers;
    private final Volumes volumes;
    private final Lags lags;
    private final Clock clock;

    Trends(Ledgers ledgers, Volumes volumes, Lags lags, Clock clock) {
        this.ledgers = ledgers;
        this.volumes = volumes;
        this.lags = lags;
        this.clock = clock;
    }

    /** Without a source or stream, of all together. */
    @Narrowed(Right.BROWSE)
    public Trend of(@Nullable String source, Trend.Period period) {
        List<String> names = ledgers.select(source);
        long step = period.step.toSeconds();
        long last = clock.instant().getEpochSecond() / step * step;
        List<Instant> starts = LongStream.range(0, period.steps)
                .mapToObj(index -> Instant.ofEpochSecond(last - (period.steps - 1 - index) * step))
                .toList();
        List<Step> steps = volumes.steps(names, starts.get(0), period.step);
        Map<Instant, Volume> totals =
                steps.stream().filter(sum -> sum.reason().isEmpty()).collect(toMap(Step::start, Step::volume));
        Map<Instant, Double> worst = lags.worst(names, starts.get(0), period.step);
        return new Trend(
                period,
                step,
                starts.stream()
                        .map(at -> new Trend.Point(at, totals.getOrDefault(at, Volume.NONE), worst.get(at)))
                        .toList(),
                reasons(
                        steps.stream()
                                .filter(sum -> !sum.reason().isEmpty() && rejected(sum) > 0)
                                .toList(),
                        starts));
    }

    private static List<Trend.Reason> reasons(List<Step> steps, List<Instant> starts) {
        List<List<Step>> ranked =
                steps.stream().collect(groupingBy(Step::reason, TreeMap::new, Collectors.toList())).values().stream()
                        .sorted(Comparator.comparingLong(
                                own -> -own.stream().mapToLong(Trends::rejected).sum()))
                        .toList();
        var reasons = new ArrayList<Trend.Reason>();
        ranked.stream()
                .limit(NAMED_REASONS)
                .forEach(own -> reasons.add(series(own.get(0).reason(), own, starts)));
        if (ranked.size() > NAMED_REASONS) {
            reasons.add(series(
                    "others",
                    ranked.stream().skip(NAMED_REASONS).flatMap(List::stream).toList(),
                    starts));
        }
        return reasons;
    }

    private static Trend.Reason series(String code, List<Step> steps, List<Instant> starts) {
        Map<Instant, Long> counts = steps.stream().collect(groupingBy(Step::start, summingLong(Trends::rejected)));
        return new Trend.Reason(
                code, starts.stream().map(at -> counts.getOrDefault(at, 0L)).toList());
    }

    private static long rejected(Step step) {
        return step.volume().held() + step.volume().dropped();
    }
}
