package io.lazaret.system.drill;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.lazaret.platform.work.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code ./lazaret drill}. The seed fixes the faults, their order, the victims and the writes, though not their timing. */
@Command(
        name = "lazaret drill",
        description = "Break a throw-away installation under writes, fault after fault, and check the guarantees.",
        mixinStandardHelpOptions = true)
public final class Drill implements Callable<Integer> {
    private static final int MOST_FAULTS = 1000;

    @Spec
    private CommandSpec spec;

    @Option(names = "--seed", description = "By default a new one, which is printed.")
    private long seed = new Random().nextInt(1_000_000);

    @Option(
            names = "--kinds",
            split = ",",
            paramLabel = "KIND",
            description = "By default all of: ${COMPLETION-CANDIDATES}.")
    private List<Fault> kinds = List.of(Fault.values());

    @Option(
            names = "--faults",
            description = "How many, up to 1000. Every kind comes once in each round. By default one round.")
    private Integer faults;

    @Option(
            names = "--compact",
            description = "Two processes with every service but the pages, in place of twelve with one each.")
    private boolean compact;

    @Option(names = "--outage", paramLabel = "SECONDS", description = "How long a long outage lasts. By default 30.")
    private int outage = 30;

    private final long began = System.nanoTime();

    private Drill() {}

    public static void main(String[] arguments) {
        // The drill's own writers and readers fail with each fault, as they should.
        ((Logger) LoggerFactory.getLogger(Worker.class)).setLevel(Level.OFF);
        System.exit(new CommandLine(new Drill()).execute(arguments));
    }

    @Override
    public Integer call() {
        int count = faults == null ? kinds.size() : faults;
        if (count < 0 || count > MOST_FAULTS || outage < 1 || outage > 3600) {
            throw new ParameterException(
                    spec.commandLine(), "Give 0 to 1000 faults, and an outage of 1 to 3600 seconds.");
        }
        var dice = new Random(seed);
        List<Fault> deck = deal(count, dice);
        say("Seed %d, %d faults. Starting three brokers, three PostgreSQL servers and Lazaret.", seed, count);
        var site = new Site(compact, seed);
        Runtime.getRuntime().addShutdownHook(new Thread(site::killProcesses));
        try {
            site.start();
            var traffic = new Traffic(site, seed);
            var scene = new Scene(site, traffic, dice, Duration.ofSeconds(outage));
            site.awaitFlowing();
            for (int i = 0; i < deck.size(); i++) {
                say("%3d %s", i + 1, deck.get(i));
                String story = deck.get(i).strike(scene);
                site.awaitFlowing();
                say("    %s", story);
            }
            new Inspection(site, traffic).run().forEach(finding -> say("%s", finding));
            say("Passed, with %d faults.", count);
            return 0;
        } catch (Exception | AssertionError failure) {
            say("FAILED with seed %d: %s", seed, failure);
            return 1;
        } finally {
            say("The logs are in %s.", site.logs());
        }
    }

    private List<Fault> deal(int count, Random dice) {
        var deck = new ArrayList<Fault>();
        while (deck.size() < count) {
            var round = new ArrayList<>(kinds);
            Collections.shuffle(round, dice);
            deck.addAll(round);
        }
        return deck.subList(0, count);
    }

    private void say(String format, Object... values) {
        System.out.printf(
                "%5d s  %s%n",
                Duration.ofNanos(System.nanoTime() - began).toSeconds(), String.format(Locale.ROOT, format, values));
    }
}
