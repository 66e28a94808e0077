package io.lazaret.system.desk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.platform.pg.Sql;
import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.PageClient;
import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.Routes;
import io.lazaret.system.kit.Routes.Route;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Who may do what, on a Lazaret that has nothing configured but its users. The API and the pages each run alone. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AccessTest {
    private static final Set<String> EVERYONE = Set.of("support", "approver", "ops", "admin");

    /** The first that matches a route decides, for the API and the pages alike. A route that none matches fails the test. */
    private static final List<Grant> GRANTS = List.of(
            new Grant("GET /repairs/new", Set.of("approver")),
            new Grant("POST /shadows/.*/(promotion|rollback)", Set.of("ops", "admin")),
            new Grant("POST /shadows.*|GET /shadows/new", Set.of("ops")),
            new Grant("GET /contracts/dry-run", Set.of("admin")),
            new Grant("GET /(audit.*|access|keys)|POST /(audit|keys|account)/.*", Set.of("admin")),
            new Grant("POST /reveals/.*/(grant|refusal)", Set.of("approver", "admin")),
            new Grant("(POST|DELETE) /(reveals|tokens).*", EVERYONE),
            new Grant("GET .*", EVERYONE),
            new Grant("POST /lookups?|(POST|PUT) /groups/\\{id}/note", EVERYONE),
            new Grant("POST /repairs.*", Set.of("approver")),
            new Grant("POST /schema-changes.*", Set.of("approver")),
            new Grant("POST /drain", Set.of("ops")),
            new Grant("POST /replays.*", Set.of("approver", "ops")),
            new Grant(
                    "(POST|DELETE) /(sources|streams|targets|gates|alerts|settlements|reconciliations).*",
                    Set.of("ops")),
            new Grant("POST /archive/verifications", Set.of("ops")),
            new Grant("POST /archive/(exports|files)", Set.of()),
            new Grant("POST /(contracts|erasures|legal-holds).*", Set.of("admin")));

    /** Enough for every form to be read and to reach its use case. */
    private static final String FORM =
            "choice=KEEP&dataset=none.a.b&name=none&records=999999&password=p&stream=none&version=1&reason=r&note=n&digest=d&by=RETRY&text=t&table=a.b&from=&to=&way=w&file=f.csv";

    /** It names nothing that exists, so no call changes anything. */
    private static final String NOTHING = "999999";

    private record Grant(String routes, Set<String> users) {}

    private static boolean allows(Route route, String user) {
        String call = route.method() + " " + route.pattern().replace("/api/v1", "");
        return GRANTS.stream()
                .filter(grant -> call.matches(grant.routes()))
                .findFirst()
                .orElseThrow(() -> new AssertionError("Say in GRANTS who may " + call))
                .users()
                .contains(user);
    }

    @AutoClose
    static TestLazaret pages;

    @AutoClose
    static TestLazaret api;

    @BeforeAll
    static void start() {
        pages = TestLazaret.builder()
                .only(Service.UI)
                .settings("lazaret.users.limited: {roles: [approver:other, operator:other, admin:other], tokens: [%s]}"
                        .formatted(TestLazaret.token("limited")))
                .settings("lazaret.users.raw: {roles: [raw_archive], tokens: [%s]}".formatted(TestLazaret.token("raw")))
                .settings("spring.datasource.hikari.connection-timeout: 2000")
                .start();
        api = pages.replica(Service.API);
    }

    @Test
    void everyApiCallAnswersTheRolesThatMayMakeIt() {
        List<Route> routes = Routes.of(api).stream().filter(Route::isApi).toList();
        assertThat(routes).hasSizeGreaterThan(40);

        SoftAssertions.assertSoftly(softly -> routes.forEach(route -> {
            softly.assertThat(call(api.anonymous(), route).status())
                    .as("%s with no token", route)
                    .isEqualTo(401);
            for (String user : EVERYONE) {
                int status = call(api.as(user), route).status();
                softly.assertThat(status == 403)
                        .as("%s refuses %s (%d)", route, user, status)
                        .isEqualTo(!allows(route, user));
                softly.assertThat(status).as("%s as %s", route, user).isLessThan(500);
            }
        }));
    }

    @Test
    void aCallThatLosesTheStoreHalfWayIsToldToTryAgain() throws SQLException {
        try (Connection holder = pages.store().connect()) {
            holder.setAutoCommit(false);
            Sql.execute(holder, "lock table audit_entry");
            var reply = CompletableFuture.supplyAsync(
                    () -> api.as("ops").send("POST", "/tokens", Map.of("name", "cut off")));

            pages.store()
                    .awaitValue(
                            "select bool_or(pg_terminate_backend(pid)) from pg_locks where relation = 'audit_entry'::regclass and not granted and mode = 'RowExclusiveLock'",
                            "t");

            assertThat(reply.join().status()).isEqualTo(503);
            assertThat(reply.join().text()).contains("STORE_UNAVAILABLE");
        }
    }

    @Test
    void noApiCallTakesLimitedRolesOrTheRawPermissionForMore() {
        SoftAssertions.assertSoftly(softly -> Routes.of(api).stream()
                .filter(Route::isApi)
                .forEach(route -> {
                    boolean namesASource = route.pattern().matches(".*/(sources|streams)/\\{.*");
                    boolean forAdmins = !allows(route, "approver") && !allows(route, "ops");
                    var limited = softly.assertThat(
                                    call(api.as("limited"), route).status())
                            .as("%s with limited roles", route)
                            .isLessThan(500);
                    if (namesASource || forAdmins) {
                        limited.isEqualTo(403);
                    }
                    softly.assertThat(call(api.as("raw"), route).status() == 403)
                            .as("%s refuses raw_archive", route)
                            .isEqualTo(!route.pattern().matches("/api/v1/(tokens.*|archive/(exports|files))"));
                }));
    }

    @Test
    void everyPageAnswersTheRolesThatMayOpenIt() {
        List<Route> routes = Routes.of(pages).stream()
                .filter(route -> !route.pattern().equals("/login"))
                .toList();
        assertThat(routes).hasSizeGreaterThan(40);
        var stranger = new PageClient(pages.url());
        stranger.readCsrfToken();

        SoftAssertions.assertSoftly(softly -> {
            routes.forEach(route -> softly.assertThat(open(stranger, route)
                            .headers()
                            .firstValue("Location")
                            .orElse(""))
                    .as("%s for a stranger", route)
                    .endsWith("/login"));
            for (String user : EVERYONE) {
                PageClient client = signedIn(user);
                for (Route route : routes) {
                    int status = open(client, route).statusCode();
                    softly.assertThat(status == 403)
                            .as("%s refuses %s (%d)", route, user, status)
                            .isEqualTo(!allows(route, user));
                    softly.assertThat(status).as("%s as %s", route, user).isLessThan(500);
                }
            }
        });
    }

    @Test
    void onlyHealthIsOpenAndRefusalsAreProblems() {
        for (TestLazaret process : List.of(api, pages)) {
            assertThat(process.anonymous().getRoot("/actuator/health/liveness").status())
                    .isEqualTo(200);
            assertThat(process.as("support").getRoot("/actuator/prometheus").status())
                    .isEqualTo(200);

            var unknown = new RestClient(process.url(), TestLazaret.token("ops") + "x").getRoot("/actuator/prometheus");
            assertThat(unknown.headers().firstValue("Content-Type").orElseThrow())
                    .startsWith("application/problem+json");
            assertThat(unknown.json().get("status").asInt()).isEqualTo(401);
        }
        var refused = api.as("support").send("POST", "/repairs", "{}");
        assertThat(refused.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/problem+json");
        assertThat(refused.json().get("code").asString()).isEqualTo("FORBIDDEN");
    }

    @Test
    void aSessionOpensOnlyThePagesAndAFormNeedsItsToken() {
        PageClient client = signedIn("ops");

        assertThat(client.get("/actuator/prometheus").statusCode()).isEqualTo(401);
        assertThat(pages.as("ops").getRoot("/records").status()).isEqualTo(302);
        assertThat(client.postWithoutToken("/alerts/1/clearance", "").statusCode())
                .isEqualTo(403);

        var headers = new PageClient(pages.url()).get("/login").headers();
        assertThat(headers.firstValue("Set-Cookie").orElseThrow())
                .contains("lazaret-session=", "HttpOnly", "SameSite=Lax");
        assertThat(headers.firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'")
                .doesNotContain("unsafe");
    }

    @Test
    void guessingIsThrottledAndAuditedWithoutWhatWasTyped() {
        var client = new PageClient(pages.url());
        for (int i = 0; i < 5; i++) {
            assertThat(client.signIn("second", "guess " + i)).isEqualTo("/login?refused");
        }
        assertThat(client.signIn("second", TestLazaret.password("second"))).isEqualTo("/login?throttled");
        assertThat(client.signIn("a-mistyped-password", "")).isEqualTo("/login?refused");
        signedIn("admin");

        assertThat(pages.store().rows("select distinct action, subject from audit_entry where action like 'SIGN%'"))
                .contains("SIGN_IN_REFUSED|user:second", "SIGN_IN_REFUSED|user:?", "SIGNED_IN|user:admin")
                .noneMatch(entry -> entry.contains("mistyped"));
    }

    @Test
    void withNothingConfiguredEachPageSaysWhatToDo() {
        PageClient client = signedIn("support");

        assertThat(client.get("/").body()).contains("Nothing in quarantine", "Add a source");
        assertThat(client.get("/sources").body()).contains("lazaret init");
        assertThat(client.get("/streams").body()).contains("A contract makes one");
        assertThat(client.get("/contracts").body()).contains("lazaret contract suggest");
    }

    /** Last, because it leaves dead connections in the pools. */
    @Test
    @Order(Integer.MAX_VALUE)
    void aStoreThatIsAwayNeverLooksLikeAnEmptyQuarantine() {
        PageClient client = signedIn("support");
        TestDatabase server = pages.store().server().existing("postgres");
        String store = pages.store().name();
        server.sql("alter database %s allow_connections false".formatted(store));
        try {
            server.sql("select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '%s'"
                    .formatted(store));

            HttpResponse<String> page = client.get("/");

            assertThat(page.statusCode()).isEqualTo(503);
            assertThat(page.body()).contains("Cannot reach the store").doesNotContain("Nothing in quarantine");
        } finally {
            server.sql("alter database %s allow_connections true".formatted(store));
        }
        await().until(() -> client.get("/").body().contains("Nothing in quarantine"));
    }

    private static PageClient signedIn(String user) {
        var client = new PageClient(pages.url());
        assertThat(client.signIn(user, TestLazaret.password(user))).isEqualTo("/");
        return client;
    }

    private static RestClient.Reply call(RestClient client, Route route) {
        return route.consumes().isPresent()
                ? client.upload(route.path(NOTHING), route.consumes().get(), new byte[0])
                : client.send(
                        route.method(), route.path(NOTHING), route.method().equals("GET") ? null : "{}");
    }

    private static HttpResponse<String> open(PageClient client, Route route) {
        return route.method().equals("GET") ? client.get(route.path(NOTHING)) : client.post(route.path(NOTHING), FORM);
    }
}
