package io.lazaret.control.alert;

import io.lazaret.core.text.Durations;
import io.lazaret.platform.config.AlertProperties;
import io.lazaret.store.alert.Alert;
import io.lazaret.store.alert.Notice;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** Posts one notice. The URL is often a secret, so no failure quotes it, and no redirect is followed. */
final class Webhook {
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final int FORMAT = 1;
    private static final JsonMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    /** {@code text} is the field that chat services show. */
    record Body(int format, long id, Notice.Event event, Instant at, String installation, String text, Alert alert) {}

    private final AlertProperties settings;
    private final String installation;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(PATIENCE)
            .build();

    Webhook(AlertProperties settings, String installation) {
        this.settings = settings;
        this.installation = installation;
    }

    /** Returns why the notice did not arrive, if it did not. */
    Optional<String> post(Notice notice, Alert alert) throws InterruptedException {
        var body = new Body(
                FORMAT, notice.id(), notice.event(), notice.createdAt(), installation, text(notice, alert), alert);
        var request = HttpRequest.newBuilder(URI.create(settings.webhook()))
                .timeout(PATIENCE)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)));
        if (!settings.webhookToken().isEmpty()) {
            request.header("Authorization", "Bearer " + settings.webhookToken());
        }
        try {
            HttpResponse<InputStream> reply = http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
            reply.body().close();
            return reply.statusCode() / 100 == 2
                    ? Optional.empty()
                    : Optional.of("The webhook answered with status " + reply.statusCode() + ".");
        } catch (HttpTimeoutException e) {
            return Optional.of("The webhook did not answer within " + Durations.text(PATIENCE) + ".");
        } catch (ConnectException e) {
            return Optional.of("The webhook's host is unknown, or refuses the connection.");
        } catch (IOException e) {
            return Optional.of(
                    "The call to the webhook failed with " + e.getClass().getSimpleName() + ".");
        }
    }

    /** A message may hold the name of a file or table, which must not become a mention or a link in a chat. */
    private String text(Notice notice, Alert alert) {
        String news = switch (notice.event()) {
            case RAISED -> alert.severity() + ". " + alert.message();
            case ACKNOWLEDGED -> "acknowledged by " + alert.acknowledgedBy() + ".";
            case CLEARED -> "cleared.";
        };
        return "[%s] %s %s: %s"
                .formatted(installation, alert.source(), alert.code(), news)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }
}
