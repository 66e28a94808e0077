package io.lazaret.standalone.cli.contract;

import io.lazaret.core.contract.Action;
import io.lazaret.core.contract.Contract;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.intake.FileShape;
import io.lazaret.core.intake.RawEvents;
import io.lazaret.core.rules.CodeTally;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Verdict;
import io.lazaret.core.rules.Violation;
import io.lazaret.core.text.Counts;
import io.lazaret.store.contract.ContractFolder;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "test",
        description =
                "Run a contract on a file of records, with no servers. Exits with 1 if any record would not be delivered.")
final class TestCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(index = "0", paramLabel = "CONTRACT", description = "The contract's YAML file.")
    private Path contractFile;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "RECORDS",
            description = "CSV or JSON Lines, gzipped or not. Without it, only the contract is checked.")
    private @Nullable Path records;

    private final Map<Action, Long> totals = new EnumMap<>(Action.class);
    private final Map<Action, CodeTally> reasons = new EnumMap<>(Action.class);
    private long read;
    private long passed;

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        Contract contract = ContractFolder.readFile(contractFile).contract();
        if (records == null) {
            out.printf(
                    "%s is sound: %s, %s.%n",
                    contractFile,
                    Counts.text(contract.fields().size(), "field"),
                    Counts.text(contract.rules().size(), "rule"));
            return 0;
        }
        var file = new SampleFile(records);
        Function<RawEvent, Verdict> judge =
                contract.isStream() ? ofStream(contract) : new ExportedRows(contract, file)::judge;
        FileShape shape = contract.isStream() ? contract.fileShape() : ExportedRows.shape(contract);
        file.read(shape, event -> {
                    count(judge.apply(event), Long.toString(event.provenance().line()));
                    return true;
                })
                .forEach(out::println);
        out.printf(Locale.ROOT, "%s: %,d pass.%n", Counts.text(read, "record"), passed);
        reasons.forEach((action, tally) -> {
            out.printf(Locale.ROOT, "%n%,d %s:%n", totals.get(action), fate(action));
            for (CodeTally.Count count : tally.counts()) {
                out.printf(
                        Locale.ROOT,
                        "%,9d  %s  %s (line %s%s)%n",
                        count.records(),
                        count.code(),
                        count.message(),
                        String.join(", ", count.examples()),
                        count.records() > count.examples().size() ? ", ..." : "");
            }
        });
        return passed == read ? 0 : 1;
    }

    private static Function<RawEvent, Verdict> ofStream(Contract contract) {
        var chain = new RuleChain(contract, 0);
        return event -> RawEvents.judge(chain, event);
    }

    private void count(Verdict verdict, String line) {
        read++;
        if (verdict instanceof Verdict.Rejected rejected) {
            count(rejected.action(), rejected.violations(), line);
        } else if (verdict instanceof Verdict.Accepted accepted) {
            passed++;
            if (!accepted.warnings().isEmpty()) {
                count(Action.WARN, accepted.warnings(), line);
            }
        }
    }

    private void count(Action action, List<Violation> violations, String line) {
        totals.merge(action, 1L, Long::sum);
        reasons.computeIfAbsent(action, key -> new CodeTally()).add(violations, line);
    }

    private static String fate(Action action) {
        return switch (action) {
            case WARN -> "of those with a warning";
            case QUARANTINE -> "would be held";
            case DROP -> "would be dropped";
            case FAIL -> "would stop the flow";
        };
    }
}
