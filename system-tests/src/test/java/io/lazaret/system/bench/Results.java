package io.lazaret.system.bench;

import static java.util.Comparator.comparingDouble;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A table that prints each line as it is measured. The first line is Lazaret's, and the ratios refer to it. */
final class Results {
    private final double amount;
    private final String rate;
    private final Map<String, Meter.Reading> readings = new LinkedHashMap<>();

    /** {@code amount} is the work that each contender does, in the unit that {@code rate} counts a second. */
    Results(String title, double amount, String rate) {
        this.amount = amount;
        this.rate = rate;
        Rig.say(
                "%n%s, on %d cores (%s)%n",
                title, Runtime.getRuntime().availableProcessors(), System.getProperty("os.arch"));
        Rig.say(
                "%-24s %8s %11s %11s %10s %11s %11s",
                "", "seconds", rate, "Lazaret is", "JVM CPU s", "PG CPU s", "JVM peak MB");
    }

    /** Of an even number of rounds, it takes the slower of the middle two. */
    static void printMedians(List<Results> rounds) {
        Results first = rounds.get(0);
        var medians = new Results("Medians of %d rounds".formatted(rounds.size()), first.amount, first.rate);
        for (String contender : first.readings.keySet()) {
            List<Meter.Reading> sorted = rounds.stream()
                    .map(round -> round.readings.get(contender))
                    .sorted(comparingDouble(Meter.Reading::seconds))
                    .toList();
            medians.add(contender, sorted.get(sorted.size() / 2));
        }
    }

    /** Only for a run whose target has been checked. */
    void add(String contender, Meter.Reading reading) {
        readings.put(contender, reading);
        double lazaretSeconds = readings.values().iterator().next().seconds();
        Rig.say(
                "%-24s %8.1f %,11.1f %10.2fx %10.1f %11.1f %,11d",
                contender,
                reading.seconds(),
                amount / reading.seconds(),
                reading.seconds() / lazaretSeconds,
                reading.jvmCpu(),
                reading.databaseCpu(),
                reading.peakBytes() >> 20);
    }
}
