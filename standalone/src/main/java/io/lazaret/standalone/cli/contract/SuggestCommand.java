package io.lazaret.standalone.cli.contract;

import io.lazaret.core.contract.ContractParser;
import io.lazaret.core.draft.Draft;
import io.lazaret.core.draft.Suggestion;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.intake.EventParser;
import io.lazaret.core.intake.Format;
import io.lazaret.core.intake.Parsed;
import io.lazaret.core.rules.Typing;
import io.lazaret.standalone.config.ConfigFile;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "suggest", description = "Print a draft contract for a file of events, or for a table.")
final class SuggestCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "FILE",
            description = "A sample as CSV or JSON Lines; with --table, the configuration file.")
    private Path file;

    @Option(
            names = "--table",
            paramLabel = "SOURCE.SCHEMA.TABLE",
            description = "Read this table of a configured source.")
    private @Nullable String table;

    @Option(names = "--stream", paramLabel = "NAME", description = "The stream's name. Default: the file's.")
    private @Nullable String stream;

    @Option(
            names = "--sample",
            paramLabel = "N",
            defaultValue = "10000",
            description = "How many records to read. Default: ${DEFAULT-VALUE}.")
    private int sample;

    @Override
    public void run() {
        if (sample < 1) {
            throw LazaretException.invalid("BAD_SAMPLE", "--sample is at least 1.");
        }
        Draft draft = table == null
                ? ofFile()
                : TableSample.draft(ConfigFile.load(file).properties(), table, sample);
        ContractParser.parse("The draft", draft.yaml());
        spec.commandLine().getOut().print(draft.yaml());
        spec.commandLine().getOut().flush();
    }

    private Draft ofFile() {
        var records = new SampleFile(file);
        var suggestion = new Suggestion(records.format() == Format.CSV ? Typing.TEXT : Typing.JSON);
        records.read(records.guessShape(), event -> {
            if (EventParser.parse(event) instanceof Parsed.Document document) {
                suggestion.see(document.fields());
            }
            return suggestion.seen() < sample;
        });
        if (suggestion.seen() == 0) {
            throw LazaretException.invalid(
                    "EMPTY_SAMPLE", file + " has no record that can be read, so there is nothing to draft from.");
        }
        String fileName = file.getFileName().toString().replaceFirst("\\..*", "");
        return suggestion.forStream(Objects.requireNonNullElse(stream, Draft.streamName(fileName)));
    }
}
