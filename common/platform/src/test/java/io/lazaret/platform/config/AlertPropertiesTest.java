package io.lazaret.platform.config;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AlertPropertiesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "localhost/secret",
                "file:///secret",
                "https://user:secret@localhost/",
                "https://localhost/a secret",
                "http:///secret"
            })
    void aBadWebhookIsRefusedWithoutBeingQuoted(String webhook) {
        Duration time = Duration.ofSeconds(5);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new AlertProperties(webhook, "", time, time, time, time))
                .withMessageContaining("lazaret.alerts.webhook")
                .withMessageNotContaining("secret");
    }
}
