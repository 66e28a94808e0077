package io.lazaret.system.bench;

import io.lazaret.system.kit.Child;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ScopeType;

/** {@code ./lazaret bench}. Each workload is a subcommand, and the first is the default. */
@Command(
        name = "lazaret bench",
        description = "Measure Lazaret on throw-away servers. With no workload, runs backlog.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        showDefaultValues = true,
        subcommands = {
            Backlog.class,
            Sync.class,
            Lake.class,
            ManySources.class,
            Steady.class,
            CatchUp.class,
            Soak.class,
            Transaction.class,
            ArchiveCost.class,
            EncryptionCost.class,
            Gentle.class,
            Reconcile.class,
            Events.class,
            Posts.class,
            LargeFile.class,
            Erase.class,
            RepairDesk.class,
            Monitoring.class,
            Rules.class
        })
public final class Bench {
    private Bench() {}

    public static void main(String[] arguments) {
        var command = new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true);
        CommandSpec spec = command.getCommandSpec();
        boolean chosen = arguments.length > 0
                && (!arguments[0].startsWith("-") || spec.optionsMap().containsKey(arguments[0]));
        System.exit(command.execute(
                chosen ? arguments : Child.with(List.of("backlog"), arguments).toArray(String[]::new)));
    }
}
