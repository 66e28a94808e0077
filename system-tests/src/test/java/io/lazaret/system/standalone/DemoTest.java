package io.lazaret.system.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.RestClient;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@Tag("slow")
class DemoTest {
    @Test
    void theDemoOpensAndItsWarehouseReconcilesUnderItsTraffic() {
        try (var demo =
                new Child(Child.with(Child.lazaret(), "demo", "--port", Integer.toString(Loopback.freePort())))) {
            demo.awaitOutput("Ctrl-C stops everything");
            Matcher login =
                    Pattern.compile("LAZARET_URL=(\\S+) LAZARET_TOKEN=(\\S+)").matcher(demo.output());
            assertThat(login.find()).isTrue();

            CliResult reconciled =
                    CliResult.of("reconcile", "shop", "--url", login.group(1), "--token", login.group(2));

            assertThat(reconciled.out()).as(reconciled.err()).contains("of shop: EXPLAINED");
            JsonNode ledger = new RestClient(login.group(1), login.group(2)).get("/ledger?source=checkouts");
            assertThat(ledger.at("/items/0/intake").asLong()).isPositive();
        }
    }
}
