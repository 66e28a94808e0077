package io.lazaret.system.kit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** The API as one user calls it. Paths count from {@code /api/v1}; a body is JSON text, or anything Jackson writes. */
public record RestClient(String url, String token) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final JsonMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    public record Reply(int status, String text, HttpHeaders headers) {
        public JsonNode json() {
            return JSON.readTree(text);
        }

        /** The JSON of a reply that must be a success. */
        public JsonNode ok() {
            assertThat(status).as(text).isBetween(200, 299);
            return json();
        }
    }

    public JsonNode get(String path) {
        return send("GET", path, null).ok();
    }

    public JsonNode post(String path, Object body) {
        return send("POST", path, body).ok();
    }

    public Reply send(String method, String path, Object body) {
        String text = body == null ? "" : body instanceof String json ? json : JSON.writeValueAsString(body);
        return exchange(method, "/api/v1" + path, "application/json", text.getBytes(UTF_8));
    }

    public Reply upload(String path, String contentType, byte[] body, String... headers) {
        return exchange("POST", "/api/v1" + path, contentType, body, headers);
    }

    /** A path outside the API, such as {@code /actuator/health}. */
    public Reply getRoot(String path) {
        return exchange("GET", path, "application/json", new byte[0]);
    }

    private Reply exchange(String method, String path, String contentType, byte[] body, String... headers) {
        var request = HttpRequest.newBuilder(URI.create(url + path))
                .timeout(Duration.ofSeconds(60))
                .header("Content-Type", contentType)
                .method(method, BodyPublishers.ofByteArray(body));
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        if (headers.length > 0) {
            request.headers(headers);
        }
        try {
            HttpResponse<String> reply = HTTP.send(request.build(), BodyHandlers.ofString());
            return new Reply(reply.statusCode(), reply.body(), reply.headers());
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(method + " " + path + " got no answer", e);
        }
    }
}
