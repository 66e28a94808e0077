package io.lazaret.system.desk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.google.common.hash.Hashing;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jose.util.Base64URL;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.lazaret.standalone.embedded.Loopback;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.json.JsonMapper;

/** An OpenID Connect provider on loopback. It holds its client to the secret and to PKCE, and vouches for whom it is told. */
final class IdentityProvider implements AutoCloseable {
    static final String CLIENT = "lazaret";
    static final String SECRET = "secret-of-the-client";

    private final RSAKey key = newKey();
    private final HttpServer server =
            assertDoesNotThrow(() -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
    private final Map<String, Map<String, List<String>>> requestsByCode = new ConcurrentHashMap<>();
    private volatile Map<String, ?> claims = Map.of();
    private volatile RSAKey signer = key;
    private volatile boolean down;

    IdentityProvider() {
        server.createContext(
                "/.well-known/openid-configuration",
                exchange -> reply(
                        exchange,
                        down ? 503 : 200,
                        Map.of(
                                "issuer", issuer(),
                                "authorization_endpoint", issuer() + "/authorize",
                                "token_endpoint", issuer() + "/token",
                                "jwks_uri", issuer() + "/keys",
                                "subject_types_supported", List.of("public"))));
        server.createContext("/keys", exchange -> reply(exchange, 200, new JWKSet(key).toJSONObject()));
        server.createContext("/authorize", this::authorize);
        server.createContext("/token", this::token);
        server.start();
    }

    String issuer() {
        return "http://" + Loopback.HOST + ":" + server.getAddress().getPort();
    }

    /** These claims go into the next tokens, over the usual ones. */
    void vouchFor(Map<String, ?> person) {
        claims = person;
    }

    void signWithAnotherKey(boolean other) {
        signer = other ? newKey() : key;
    }

    void setDown(boolean isDown) {
        down = isDown;
    }

    private void authorize(HttpExchange exchange) throws IOException {
        var request = URLUtils.parseParameters(exchange.getRequestURI().getRawQuery());
        String code = UUID.randomUUID().toString();
        requestsByCode.put(code, request);
        exchange.getResponseHeaders()
                .set(
                        "Location",
                        request.get("redirect_uri").get(0) + "?"
                                + URLUtils.serializeParameters(
                                        Map.of("code", List.of(code), "state", request.get("state"))));
        reply(exchange, 302, Map.of());
    }

    private void token(HttpExchange exchange) throws IOException {
        var form = URLUtils.parseParameters(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        var request = requestsByCode.remove(form.get("code").get(0));
        String login = "Basic " + Base64.getEncoder().encodeToString((CLIENT + ":" + SECRET).getBytes(UTF_8));
        String challenge = Base64URL.encode(Hashing.sha256()
                        .hashString(form.get("code_verifier").get(0), UTF_8)
                        .asBytes())
                .toString();
        if (request == null
                || !login.equals(exchange.getRequestHeaders().getFirst("Authorization"))
                || !request.get("code_challenge").contains(challenge)) {
            reply(exchange, 400, Map.of("error", "invalid_grant"));
            return;
        }
        long now = Instant.now().getEpochSecond();
        var all = new JWTClaimsSet.Builder()
                .issuer(issuer())
                .audience(CLIENT)
                .claim("iat", now)
                .claim("exp", now + 300)
                .claim("nonce", request.get("nonce").get(0));
        claims.forEach(all::claim);
        var token = new SignedJWT(new JWSHeader(JWSAlgorithm.RS256), all.build());
        assertDoesNotThrow(() -> token.sign(new RSASSASigner(signer)));
        reply(exchange, 200, Map.of("access_token", "unused", "token_type", "Bearer", "id_token", token.serialize()));
    }

    private static void reply(HttpExchange exchange, int status, Object json) throws IOException {
        byte[] body = JsonMapper.shared().writeValueAsBytes(json);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(status, body.length);
        try (exchange) {
            exchange.getResponseBody().write(body);
        }
    }

    private static RSAKey newKey() {
        return assertDoesNotThrow(() -> new RSAKeyGenerator(2048).generate());
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
