package io.lazaret.system.kit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.net.CookieManager;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Talks to the pages as a browser does, with a session and its CSRF token, and follows no redirect. */
public final class PageClient {
    private static final Pattern CSRF_TOKEN = Pattern.compile("name=\"_csrf\" value=\"([^\"]+)\"");

    private final HttpClient http =
            HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
    private final String url;
    private String csrfToken;

    public PageClient(String url) {
        this.url = url;
    }

    /** Returns where the browser is sent next. */
    public String signIn(String user, String password) {
        readCsrfToken();
        String next = post("/login", "username=%s&password=%s".formatted(user, URLEncoder.encode(password, UTF_8)))
                .headers()
                .firstValue("Location")
                .orElseThrow();
        readCsrfToken();
        return next.replace(url, "");
    }

    public HttpResponse<String> get(String path) {
        return send(request(path));
    }

    public HttpResponse<String> post(String path, String form) {
        return postWithoutToken(path, form + "&_csrf=" + csrfToken);
    }

    public HttpResponse<String> postWithoutToken(String path, String form) {
        return send(request(path)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form)));
    }

    public void readCsrfToken() {
        Matcher token = CSRF_TOKEN.matcher(get("/login").body());
        assertThat(token.find()).as("the sign-in page has a form").isTrue();
        csrfToken = token.group(1);
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(url + path)).header("Accept", "text/html");
    }

    private HttpResponse<String> send(HttpRequest.Builder request) {
        return assertDoesNotThrow(() -> http.send(request.build(), HttpResponse.BodyHandlers.ofString()));
    }
}
