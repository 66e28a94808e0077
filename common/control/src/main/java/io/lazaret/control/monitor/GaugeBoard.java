package io.lazaret.control.monitor;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Keeps the registry's gauges equal to the latest readings. Unlike a MultiGauge, it never lets a scrape miss a lasting series. */
final class GaugeBoard {
    private final MeterRegistry registry;
    private final Map<Readings.Series, Gauge> gauges = new HashMap<>();
    private volatile Map<Readings.Series, Double> values = Map.of();

    GaugeBoard(MeterRegistry registry) {
        this.registry = registry;
    }

    void show(Readings readings) {
        Set.copyOf(gauges.keySet()).stream()
                .filter(series -> !readings.values().containsKey(series))
                .forEach(series -> registry.remove(requireNonNull(gauges.remove(series))));
        values = readings.values();
        values.keySet().forEach(series -> gauges.computeIfAbsent(series, this::register));
    }

    private Gauge register(Readings.Series series) {
        return Gauge.builder(series.figure().meterName(), () -> values.get(series))
                .description(series.figure().description)
                .tags(series.tags())
                .register(registry);
    }
}
