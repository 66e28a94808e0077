package io.lazaret.system.bench;

/** A table that prints each line as it is measured. The first line is Lazaret's, and the ratios refer to it. */
final class Results {
    private final double amount;
    private double lazaretSeconds;

    /** {@code amount} is the work that each contender does, in the unit that {@code rate} counts a second. */
    Results(String title, double amount, String rate) {
        this.amount = amount;
        Rig.say(
                "%n%s, on %d cores (%s)%n",
                title, Runtime.getRuntime().availableProcessors(), System.getProperty("os.arch"));
        Rig.say(
                "%-24s %8s %11s %11s %10s %11s %11s",
                "", "seconds", rate, "Lazaret is", "JVM CPU s", "PG CPU s", "JVM peak MB");
    }

    /** Only for a run whose target has been checked. */
    void add(String contender, Meter.Reading reading) {
        if (lazaretSeconds == 0) {
            lazaretSeconds = reading.seconds();
        }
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
