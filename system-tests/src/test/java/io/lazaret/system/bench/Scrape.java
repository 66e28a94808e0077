package io.lazaret.system.bench;

import io.lazaret.system.kit.TestLazaret;

/** One look at a Lazaret's metrics. */
record Scrape(String text) {
    static Scrape of(TestLazaret lazaret) {
        return new Scrape(lazaret.as("support").getRoot("/actuator/prometheus").text());
    }

    /** The sum of the series that have this label, such as {@code leg="stream"}. */
    double sum(String metric, String label) {
        return text.lines()
                .filter(line ->
                        (line.startsWith(metric + "{") || line.startsWith(metric + " ")) && line.contains(label))
                .map(line -> line.substring(line.lastIndexOf(' ') + 1).replace("Inf", "Infinity"))
                .mapToDouble(Double::parseDouble)
                .sum();
    }
}
