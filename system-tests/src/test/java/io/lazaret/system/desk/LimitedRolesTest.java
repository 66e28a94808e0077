package io.lazaret.system.desk;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.PageClient;
import io.lazaret.system.kit.Routes;
import io.lazaret.system.kit.Routes.Route;
import io.lazaret.system.kit.TestLazaret;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Roles that hold for some sources alone. */
class LimitedRolesTest {
    @AutoClose
    static VaultDesk desk;

    @BeforeAll
    static void start() {
        desk = new VaultDesk();
    }

    @Test
    void limitedRolesLearnNothingOfOtherSourcesAtAnyAddress() {
        desk.hold("l0", "no address");
        var pages = new PageClient(desk.lazaret.url());
        pages.signIn("clerk", TestLazaret.password("clerk"));
        var seenByAnAdmin = new HashSet<Route>();

        SoftAssertions.assertSoftly(softly -> {
            for (Route route : Routes.of(desk.lazaret)) {
                if (!route.method().equals("GET")) {
                    continue;
                }
                String named = route.pattern().replaceAll("\\{(name|source|stream)}", "vault");
                String path = new Route("GET", named, Optional.empty()).path("1");
                String body = route.isApi()
                        ? desk.as("clerk").send("GET", path, null).text()
                        : pages.get(path).body();
                softly.assertThat(body).as("%s", route).doesNotContain("coffers");
                if (path.contains("vault")) {
                    softly.assertThat(body).as("%s", route).contains("do not allow this");
                } else {
                    softly.assertThat(body.contains("vault"))
                            .as("%s names the vault", route)
                            .isFalse();
                }
                if (route.isApi()
                        && desk.as("admin").send("GET", path, null).text().contains("vault")) {
                    seenByAnAdmin.add(route);
                }
            }
            for (String path : List.of(
                    "/",
                    "/overview",
                    "/schema-changes",
                    "/records",
                    "/sources",
                    "/streams/sales",
                    "/repairs",
                    "/replays",
                    "/alerts",
                    "/contracts",
                    "/lookup")) {
                softly.assertThat(pages.get(path).statusCode()).as(path).isEqualTo(200);
            }
        });
        assertThat(seenByAnAdmin).hasSizeGreaterThan(15);
        assertThat(desk.as("clerk").getRoot("/actuator/prometheus").status()).isEqualTo(403);
        assertThat(desk.as("clerk").getRoot("/actuator/health").text()).doesNotContain("vault");
        String eventId = desk.as("admin").get("/quarantine/1").path("event_id").asString();
        assertThat(desk.as("clerk")
                        .post("/lookups", Map.of("event_id", eventId))
                        .path("records"))
                .isEmpty();
    }

    @Test
    void limitedRolesActOnTheirOwnSourcesAlone() {
        long record = desk.hold("l1", "no address");
        Stream.of(
                        "/repairs/1/withdrawal",
                        "/replays/1/cancellation",
                        "/reveals/1/grant",
                        "/reconciliations/1/cancel",
                        "/schema-changes/1/approval")
                .forEach(path -> assertThat(
                                desk.as("clerk").send("POST", path, "{}").status())
                        .as(path)
                        .isEqualTo(403));
        Map.of(
                        "/repairs/preview",
                        "{\"record_ids\": [1], \"action\": \"RETRY\"}",
                        "/replays",
                        "{\"kind\": \"archive\", \"source\": \"vault\"}",
                        "/reveals",
                        "{\"record_ids\": [1], \"reason\": \"r\"}",
                        "/sources/vault/syncs",
                        "{\"all\": true}",
                        "/reconciliations",
                        "{\"source\": \"vault\"}",
                        "/keys/rotation",
                        "{}")
                .forEach((path, body) -> assertThat(
                                desk.as("clerk").send("POST", path, body).status())
                        .as(path)
                        .isEqualTo(403));

        desk.approve(desk.as("clerk")
                .post(
                        "/repairs",
                        Map.of(
                                "record_ids",
                                List.of(record),
                                "fields",
                                Map.of("email", "l@example.com", "price", 1, "total", 1),
                                "reason",
                                "r")));
        desk.warehouse.awaitValue("select email from events.sales where id = 'l1'", "l@example.com");
        assertThat(desk.as("clerk")
                        .get("/replays?limit=1")
                        .at("/items/0/sources/0")
                        .asString())
                .isEqualTo("sales");
    }
}
