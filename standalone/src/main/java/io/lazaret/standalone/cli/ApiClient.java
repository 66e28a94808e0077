package io.lazaret.standalone.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.text.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.StringNode;

/** The options and calls of a command that talks to a running Lazaret. Paths count from {@code /api/v1}. */
@Command
public final class ApiClient {
    private static final JsonMapper JSON = JsonMapper.builder()
            // Commands print what the server says, and that holds names and reasons that others have typed.
            .nodeFactory(new JsonNodeFactory() {
                @Override
                public StringNode stringNode(String text) {
                    return StringNode.valueOf(Terminal.safe(text));
                }
            })
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    @Option(
            names = "--url",
            defaultValue = "${env:LAZARET_URL:-http://127.0.0.1:8080}",
            description = "Where Lazaret runs. Default: LAZARET_URL, or else http://127.0.0.1:8080.")
    private URI url;

    @Option(
            names = "--token",
            defaultValue = "${env:LAZARET_TOKEN}",
            description = "An API token. Prefer the variable LAZARET_TOKEN, which other users cannot see.")
    private @Nullable String token;

    public JsonNode get(String path) {
        return send("GET", path, "application/json", BodyPublishers.noBody());
    }

    /** Sends a record or a map as JSON. */
    public JsonNode post(String path, Object body) {
        return send("POST", path, "application/json", BodyPublishers.ofString(JSON.writeValueAsString(body)));
    }

    /** Headers come as name, value, name, value. A refusal is thrown with the server's explanation. */
    public JsonNode send(String method, String path, String contentType, BodyPublisher body, String... headers) {
        return read(call(method, path, contentType, body, headers));
    }

    /** Sends a record or a map as JSON, and gives the answer as it arrives. */
    public InputStream download(String path, Object body) {
        return call("POST", path, "application/json", BodyPublishers.ofString(JSON.writeValueAsString(body)))
                .body();
    }

    private HttpResponse<InputStream> call(
            String method, String path, String contentType, BodyPublisher body, String... headers) {
        HttpResponse<InputStream> reply = exchange(request(path, headers)
                .header("Content-Type", contentType)
                .method(method, body)
                .build());
        if (reply.statusCode() / 100 == 2) {
            return reply;
        }
        JsonNode json = read(reply);
        String explanation = json.path("detail").asString("Lazaret answered with status " + reply.statusCode() + ".");
        throw new LazaretException(kindOf(reply.statusCode()), json.path("code").asString("REFUSED"), explanation);
    }

    /** Makes a user's word safe as one part of a path or query. */
    public static String encode(String word) {
        return URLEncoder.encode(word, UTF_8).replace("+", "%20");
    }

    private HttpRequest.Builder request(String path, String... headers) {
        if (token == null || !token.strip().matches("[!-~]+")) {
            throw LazaretException.invalid(
                    "NO_TOKEN", "This command needs an API token. Set LAZARET_TOKEN to one from lazaret.users.");
        }
        if (url.getHost() == null || !String.valueOf(url.getScheme()).matches("https?")) {
            throw LazaretException.invalid("INVALID_URL", "--url must look like http://127.0.0.1:8080.");
        }
        var request = HttpRequest.newBuilder(URI.create(url.toString().replaceFirst("/+$", "") + "/api/v1" + path))
                .header("Authorization", "Bearer " + token.strip());
        return headers.length == 0 ? request : request.headers(headers);
    }

    private HttpResponse<InputStream> exchange(HttpRequest request) {
        try {
            return Http.CLIENT.send(request, BodyHandlers.ofInputStream());
        } catch (IOException e) {
            throw new LazaretException(
                    LazaretException.Kind.UNAVAILABLE,
                    "NO_ANSWER",
                    "Lazaret does not answer at %s. Start it, or name its address with --url or LAZARET_URL."
                            .formatted(url),
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private JsonNode read(HttpResponse<InputStream> reply) {
        try {
            return JSON.readTree(reply.body());
        } catch (JacksonException e) {
            throw new LazaretException(
                    LazaretException.Kind.UNAVAILABLE,
                    "NOT_LAZARET",
                    "%s answered with status %d and no JSON. Check that --url names Lazaret's API."
                            .formatted(url, reply.statusCode()));
        }
    }

    private static LazaretException.Kind kindOf(int status) {
        return switch (status) {
            case 401, 403 -> LazaretException.Kind.FORBIDDEN;
            case 404 -> LazaretException.Kind.NOT_FOUND;
            case 409 -> LazaretException.Kind.CONFLICT;
            case 413 -> LazaretException.Kind.TOO_LARGE;
            default -> status >= 429 ? LazaretException.Kind.UNAVAILABLE : LazaretException.Kind.INVALID;
        };
    }

    /** Made on first use: picocli builds every command's options, also for a command that needs no client. */
    private static final class Http {
        static final HttpClient CLIENT = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(Duration.ofSeconds(10))
                .build();
    }
}
