package io.lazaret.standalone;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.text.Terminal;
import io.lazaret.platform.work.Failures;
import io.lazaret.standalone.cli.AlertCommand;
import io.lazaret.standalone.cli.ArchiveCommand;
import io.lazaret.standalone.cli.BackupCommand;
import io.lazaret.standalone.cli.CheckCommand;
import io.lazaret.standalone.cli.ConfigSchemaCommand;
import io.lazaret.standalone.cli.DemoCommand;
import io.lazaret.standalone.cli.ErasureCommand;
import io.lazaret.standalone.cli.GateCommand;
import io.lazaret.standalone.cli.IngestCommand;
import io.lazaret.standalone.cli.InitCommand;
import io.lazaret.standalone.cli.LedgerCommand;
import io.lazaret.standalone.cli.LegalHoldCommand;
import io.lazaret.standalone.cli.QualityCommand;
import io.lazaret.standalone.cli.ReconcileCommand;
import io.lazaret.standalone.cli.ReplayCommand;
import io.lazaret.standalone.cli.RestoreCommand;
import io.lazaret.standalone.cli.RevealCommand;
import io.lazaret.standalone.cli.RunCommand;
import io.lazaret.standalone.cli.SchemaCommand;
import io.lazaret.standalone.cli.ShadowCommand;
import io.lazaret.standalone.cli.SourceCommand;
import io.lazaret.standalone.cli.StatusCommand;
import io.lazaret.standalone.cli.SyncCommand;
import io.lazaret.standalone.cli.admin.AuditCommand;
import io.lazaret.standalone.cli.admin.HashPasswordCommand;
import io.lazaret.standalone.cli.admin.KeysCommand;
import io.lazaret.standalone.cli.admin.TokenCommand;
import io.lazaret.standalone.cli.contract.ContractCommand;
import java.io.PrintWriter;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code lazaret} command. */
@Command(
        name = "lazaret",
        description = "Change data capture and event intake with an auditable quarantine.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        usageHelpAutoWidth = true,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:It worked.",
            "1:It failed, or found something that needs a person.",
            "2:The command or a file must be mended.",
            "3:Something is out of reach. Trying again may work."
        },
        versionProvider = Lazaret.BuildVersion.class,
        subcommands = {
            DemoCommand.class,
            ReplayCommand.class,
            ArchiveCommand.class,
            ErasureCommand.class,
            LegalHoldCommand.class,
            InitCommand.class,
            CheckCommand.class,
            ConfigSchemaCommand.class,
            RunCommand.class,
            StatusCommand.class,
            AlertCommand.class,
            QualityCommand.class,
            SourceCommand.class,
            SyncCommand.class,
            SchemaCommand.class,
            ShadowCommand.class,
            ReconcileCommand.class,
            LedgerCommand.class,
            ContractCommand.class,
            GateCommand.class,
            IngestCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            RevealCommand.class,
            AuditCommand.class,
            TokenCommand.class,
            KeysCommand.class,
            HashPasswordCommand.class,
        })
public final class Lazaret {
    private static final int FAILED = 1;
    private static final int INVALID = 2;
    private static final int UNAVAILABLE = 3;

    @Option(
            names = "--stack-trace",
            scope = ScopeType.INHERIT,
            description = "Print the stack trace of a failure. It may quote data.")
    private boolean stackTrace;

    private Lazaret() {}

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    public static CommandLine commandLine() {
        var lazaret = new Lazaret();
        return new CommandLine(lazaret)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> lazaret.report(failure, command.getErr()));
    }

    private int report(Exception failure, PrintWriter err) {
        if (stackTrace) {
            failure.printStackTrace(err);
        }
        if (!(failure instanceof LazaretException known)) {
            err.println("Lazaret stopped: " + Failures.describe(failure));
            err.println("Run the command again with --stack-trace to see more.");
            return FAILED;
        }
        err.println(Terminal.safe(known.getMessage()));
        return switch (known.kind()) {
            case INVALID -> INVALID;
            case UNAVAILABLE -> UNAVAILABLE;
            default -> FAILED;
        };
    }

    static final class BuildVersion implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Lazaret.class.getPackage().getImplementationVersion();
            return new String[] {"Lazaret " + Objects.requireNonNullElse(version, "(unpackaged)")};
        }
    }
}
