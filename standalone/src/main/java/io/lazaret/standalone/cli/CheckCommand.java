package io.lazaret.standalone.cli;

import io.lazaret.capture.check.Finding;
import io.lazaret.capture.check.Preflight;
import io.lazaret.core.text.Counts;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.standalone.config.ConfigFile;
import io.lazaret.store.contract.ContractFolder;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "check",
        description = "List what would stop or surprise a run, with the SQL that mends it. Changes nothing.")
public final class CheckCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "The configuration file.")
    private Path file;

    @Override
    public Integer call() {
        LazaretProperties properties = ConfigFile.load(file).properties();
        ContractFolder.read(properties.contracts());
        List<Finding> findings = new Preflight(properties).findings();
        PrintWriter out = spec.commandLine().getOut();
        findings.stream()
                .sorted(Comparator.comparing(Finding::severity))
                .forEach(finding -> out.println(finding.severity() + " " + finding.text()));
        long blockers = findings.stream().filter(Finding::blocks).count();
        out.println(blockers == 0 ? "Nothing blocks a run." : Counts.text(blockers, "blocker") + ".");
        return blockers == 0 ? 0 : 1;
    }
}
