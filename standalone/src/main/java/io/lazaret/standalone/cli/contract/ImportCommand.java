package io.lazaret.standalone.cli.contract;

import static java.util.stream.Collectors.joining;

import io.lazaret.core.draft.Draft;
import io.lazaret.core.draft.OdcsImport;
import io.lazaret.core.error.LazaretException;
import io.lazaret.store.contract.ContractFile;
import io.lazaret.store.contract.ContractFolder;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "import",
        description = "Turn an ODCS 3 data contract into contracts, and list what they cannot enforce.")
final class ImportCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "The ODCS file.")
    private Path file;

    @Option(
            names = "--tables-of",
            paramLabel = "SOURCE.SCHEMA",
            description = "Make contracts for tables there, and not for streams.")
    private @Nullable String tablesOf;

    @Option(
            names = "--out",
            paramLabel = "FOLDER",
            description = "Write one file for each contract, instead of printing them.")
    private @Nullable Path folder;

    @Override
    public void run() {
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        List<Draft> drafts = OdcsImport.read(file.toString(), ContractFolder.text(file), tablesOf);
        Map<String, ContractFile> byName = new HashMap<>();
        drafts.forEach(
                draft -> ContractFolder.add(ContractFile.parse("The draft of " + draft.name(), draft.yaml()), byName));
        if (folder == null) {
            out.print(drafts.stream().map(Draft::yaml).collect(joining("---\n")));
            out.flush();
            if (drafts.size() > 1) {
                err.println("These are " + drafts.size() + " contracts, and each needs a file of its own: see --out.");
            }
        } else {
            write(drafts, folder, out);
        }
        drafts.forEach(draft -> draft.notes().forEach(err::println));
    }

    private static void write(List<Draft> drafts, Path folder, PrintWriter out) {
        Function<Draft, Path> pathOf =
                draft -> folder.resolve(draft.name().replaceAll("[^\\p{L}\\p{N}._-]", "_") + ".yaml");
        drafts.stream().map(pathOf).filter(Files::exists).findFirst().ifPresent(taken -> {
            throw LazaretException.conflict(
                    "FILE_EXISTS", taken + " exists already. Nothing was written. Remove it, or name another folder.");
        });
        try {
            Files.createDirectories(folder);
            for (Draft draft : drafts) {
                out.println(
                        "Wrote " + Files.writeString(pathOf.apply(draft), draft.yaml(), StandardOpenOption.CREATE_NEW));
            }
        } catch (IOException e) {
            throw LazaretException.invalid(
                    "CANNOT_WRITE",
                    "%s cannot be written (%s). Check the path and its permissions."
                            .formatted(folder, e.getClass().getSimpleName()));
        }
    }
}
