package io.lazaret.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class CommandLineTest {
    private final StringWriter printed = new StringWriter();

    @Test
    void everyCommandExplainsItselfAndItsExitCodes() {
        explains(Lazaret.commandLine());
    }

    private static void explains(CommandLine command) {
        String name = command.getCommandSpec().qualifiedName();
        assertThat(command.getCommandSpec().usageMessage().description())
                .as(name)
                .isNotEmpty();
        assertThat(command.getUsageMessage(CommandLine.Help.Ansi.OFF))
                .as(name)
                .contains("--help", "--version", "Exit codes:");
        command.getSubcommands().values().forEach(CommandLineTest::explains);
    }

    @ParameterizedTest
    @CsvSource({
        "--help, 0, Commands:",
        "--version, 0, Lazaret",
        "alert acknowledge --help, 0, ID",
        "stauts, 2, Did you mean",
        "run, 2, FILE",
        "run missing.yaml, 2, there is no such file",
        "run lazaret.yaml --only everything, 2, everything",
        "alert, 2, Missing required subcommand"
    })
    void theExitCodeTellsWhatToDo(String arguments, int exitCode, String text) {
        assertThat(run(arguments.split(" ", -1))).isEqualTo(exitCode);
        assertThat(printed.toString()).contains(text);
    }

    @Test
    void theSchemaReachesEverySetting() {
        assertThat(run("config-schema")).isZero();
        JsonNode settings = JsonMapper.shared().readTree(printed.toString()).at("/properties/lazaret/properties");

        assertThat(settings.at("/alerts/properties/stale-after/default").asString())
                .isEqualTo("5m");
        JsonNode option = settings.at("/sources/additionalProperties/properties/options/items");
        assertThat(option.path("additionalProperties").asBoolean(true)).isFalse();
        assertThat(option.at("/properties/deletes/examples").valueStream().map(JsonNode::asString))
                .containsExactly("hard", "soft", "history");
    }

    private int run(String... arguments) {
        var out = new PrintWriter(printed, true);
        return Lazaret.commandLine().setOut(out).setErr(out).execute(arguments);
    }
}
