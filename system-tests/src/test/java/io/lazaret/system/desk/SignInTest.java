package io.lazaret.system.desk;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.PageClient;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestKafka;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The ways in that need no entry under {@code lazaret.users}. */
class SignInTest {
    @Test
    void groupsOfTheProviderGiveRolesAndNothingElseGetsIn() {
        try (var provider = new IdentityProvider();
                var lazaret = TestLazaret.builder()
                        .only(Service.UI)
                        .settings("""
                        lazaret.sso:
                          issuer: %s
                          client-id: %s
                          client-secret: %s
                          groups:
                            - {name: /Billing Team, roles: [approver:shop*]}
                            - {name: security, roles: [admin]}
                        """.formatted(provider.issuer(), IdentityProvider.CLIENT, IdentityProvider.SECRET))
                        .build()) {
            provider.setDown(true);
            lazaret.start();
            var client = new PageClient(lazaret.url());
            assertThat(client.get("/login").body()).contains("Continue with single sign-on");
            assertThat(follow(client, lazaret)).isEqualTo("/login?ssoFailed");
            provider.setDown(false);

            provider.vouchFor(person("1", "first", "/Billing Team", "other"));
            assertThat(follow(client, lazaret)).startsWith("/").doesNotContain("login");
            assertThat(client.get("/account").body())
                    .contains("You are first", "approver:shop*", "You come from single sign-on");
            assertThat(client.get("/audit").statusCode()).isEqualTo(403);

            client = new PageClient(lazaret.url());
            provider.vouchFor(person("1", "renamed", "security"));
            follow(client, lazaret);
            assertThat(client.get("/account").body()).contains("You are first");
            assertThat(client.get("/audit").body()).contains("By single sign-on, as admin");

            assertRefused(provider, lazaret, person("2", "second_person", "other"), "ssoRole");
            for (String taken : List.of("first", "approver", "lazaret", "")) {
                assertRefused(provider, lazaret, person("2", taken, "security"), "ssoName");
            }
            Map.of("aud", "another client", "iss", provider.issuer() + "/other", "nonce", "replayed", "exp", 1_000)
                    .forEach((claim, wrong) -> {
                        var person = person("1", "first", "security");
                        person.put(claim, wrong);
                        assertRefused(provider, lazaret, person, "ssoFailed");
                    });
            provider.signWithAnotherKey(true);
            assertRefused(provider, lazaret, person("1", "first", "security"), "ssoFailed");
            assertThat(lazaret.store()
                            .rows("select action, count(*) from audit_entry where action like 'SIGN%' group by 1"))
                    .containsExactlyInAnyOrder("SIGNED_IN|2", "SIGN_IN_REFUSED|5");
        }
    }

    @Test
    @Tag("slow")
    void withoutUsersTheFirstRunPrintsALoginThatWorksOnce() {
        int port = Loopback.freePort();
        Path file = Scratch.write(Scratch.folder("first").resolve("lazaret.yaml"), """
                server.port: %d
                spring.datasource: %s
                spring.kafka.bootstrap-servers: %s
                """.formatted(
                        port, TestPostgres.shared().database("store").yaml(), TestKafka.address()));
        try (var process = new Child(Child.with(Child.lazaret(), "run", file.toString(), "--only", "ui"))) {
            process.awaitOutput("Lazaret is ready");
            String password = process.output().replaceFirst("(?s).*which works once: (\\w+).*", "$1");
            String url = "http://" + Loopback.HOST + ":" + port;
            var admin = new PageClient(url);

            assertThat(admin.signIn("admin", password)).isEqualTo("/account");
            assertThat(new PageClient(url).signIn("admin", password)).isEqualTo("/login?refused");
            admin.post("/account/password", "password=short");
            assertThat(admin.get("/account").body()).contains("Choose a password");
            admin.post("/account/password", "password=a-chosen-password");
            for (int again = 0; again < 2; again++) {
                assertThat(new PageClient(url).signIn("admin", "a-chosen-password"))
                        .isEqualTo("/");
            }
        }
    }

    private static Map<String, Object> person(String subject, String name, String... groups) {
        return new HashMap<>(Map.of("sub", subject, "preferred_username", name, "groups", List.of(groups)));
    }

    private static void assertRefused(
            IdentityProvider provider, TestLazaret lazaret, Map<String, ?> person, String cause) {
        var client = new PageClient(lazaret.url());
        provider.vouchFor(person);
        assertThat(follow(client, lazaret)).as("%s", person).isEqualTo("/login?" + cause);
        assertThat(client.get("/account").statusCode()).isEqualTo(302);
    }

    /** Goes to the provider and back, and returns the page that Lazaret then sends the browser to. */
    private static String follow(PageClient client, TestLazaret lazaret) {
        String next = locationOf(client.get("/oauth2/authorization/sso")).replace(lazaret.url(), "");
        if (next.startsWith("/")) {
            return next;
        }
        String back = locationOf(new PageClient(next).get(""));
        return locationOf(client.get(back.replace(lazaret.url(), ""))).replace(lazaret.url(), "");
    }

    private static String locationOf(HttpResponse<String> reply) {
        return reply.headers().firstValue("Location").orElseThrow(() -> new AssertionError(reply + reply.body()));
    }
}
