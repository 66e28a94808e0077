package io.lazaret.system.monitor;

import static io.lazaret.system.kit.Patterns.captures;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.Scratch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** The runbook, the rules and the dashboard. The checks by promtool are skipped where it is not on PATH. */
class RunbookTest {
    static final Path RULES = Path.of("../helm/lazaret/files/rules.yaml");
    static final Path DASHBOARD = Path.of("../helm/lazaret/files/dashboard.json");

    @Test
    void everyAlertHasAnEntryAndEveryEntryAnAlert() throws IOException {
        List<String> entries = captures("(?m)^### (\\w+)$", Files.readString(Path.of("../docs/runbook.md")));
        var alerts = new TreeSet<>(captures("- alert: (\\w+)", Files.readString(RULES)));
        try (Stream<Path> files = Files.walk(Path.of(".."))) {
            for (Path file : files.filter(path -> path.toString().matches(".*/src/main/java/.*\\.java"))
                    .toList()) {
                alerts.addAll(kindsIn(Files.readString(file)));
            }
        }
        assertThat(entries).containsExactlyInAnyOrderElementsOf(alerts);
    }

    /** A kind is written where it is raised, or in a constant: one with ALERT in its name, or the CODE beside an alert(). */
    private static List<String> kindsIn(String code) {
        if (code.contains("String alert()")) {
            return captures("CODE = \"([A-Z_]+)\"", code);
        }
        return captures("(?:(?:ALERT(?!_SOURCE)\\w*|\\w+Alert) =|\\.raise\\([^\",]+,)\\s*\"([A-Z_]+)[\":]", code);
    }

    @Test
    void eachRuleFiresForItsOwnCause() {
        promtool("test", "rules", "src/test/resources/rules-test.yaml");
    }

    @Test
    void theDashboardsQueriesParse() throws IOException {
        List<String> queries =
                JsonMapper.shared().readTree(Files.readString(DASHBOARD)).findValuesAsString("expr");
        assertThat(queries).hasSizeGreaterThan(20);
        String rules = queries.stream()
                .map(query -> "{record: panel, expr: '%s'}".formatted(query.replace("$__rate_interval", "1m")))
                .collect(joining(", ", "groups: [{name: dashboard, rules: [", "]}]"));
        promtool(
                "check",
                "rules",
                "--lint=none",
                Scratch.write(Scratch.folder("dashboard").resolve("rules.yaml"), rules)
                        .toString());
    }

    private static void promtool(String... arguments) {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .anyMatch(folder -> Files.isExecutable(Path.of(folder, "promtool"))),
                "Install Prometheus, and put promtool on PATH.");
        var promtool = new Child(Child.with(List.of("promtool"), arguments));
        assertThat(promtool.awaitExit()).as(promtool::output).isZero();
    }
}
