package io.lazaret.system.desk;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.TestLazaret;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Who gets to see a masked value, and for how long. */
class RevealTest {
    private static final String HOSTILE = "=1+1<script>alert(1)</script>";

    @AutoClose
    static VaultDesk desk;

    @BeforeAll
    static void start() {
        desk = new VaultDesk();
    }

    @Test
    void aRevealShowsNamedRecordsToOnePersonForAWhile() {
        long record = desk.hold("r1", "ann at example.com");
        long other = desk.hold("r2", "bob at example.com");
        JsonNode asked =
                desk.as("approver").post("/reveals", Map.of("record_ids", List.of(record), "reason", "Ann rang"));
        String reveal = "/reveals/" + asked.path("id");
        String view = reveal + "/records/" + record;

        assertThat(asked.path("minutes").asInt()).isEqualTo(15);
        assertThat(desk.code("approver", "GET", view)).isEqualTo("NOT_REVEALED");
        assertThat(desk.code("approver", "POST", reveal + "/grant")).isEqualTo("OWN_REVEAL");
        assertThat(desk.code("support", "GET", reveal)).isEqualTo("FORBIDDEN");
        desk.as("admin").post(reveal + "/grant", "{}");

        assertThat(desk.as("approver").get(view).at("/payload/email").asString())
                .isEqualTo("ann at example.com");
        assertThat(desk.lazaret
                        .cliAs("approver", "reveal", "show", asked.path("id").asString(), "" + record)
                        .out())
                .contains("ann at");
        assertThat(desk.as("approver").get("/quarantine/" + record).toString()).doesNotContain("ann at");
        assertThat(desk.code("admin", "GET", view)).isEqualTo("NOT_REVEALED");
        assertThat(desk.code("approver", "GET", reveal + "/records/" + other)).isEqualTo("NOT_REVEALED");
        assertThat(desk.code("second", "POST", reveal + "/grant")).isEqualTo("REVEAL_DECIDED");

        desk.lazaret
                .store()
                .sql("update reveal set ends_at = ends_at - interval '15 minutes' where id = " + asked.path("id"));
        assertThat(desk.code("approver", "GET", view)).isEqualTo("NOT_REVEALED");
        assertThat(desk.as("approver").get(reveal).path("status").asString()).isEqualTo("EXPIRED");
        assertThat(desk.as("admin")
                        .get("/audit?action=RECORD_REVEALED&subject=record:" + record)
                        .path("items"))
                .hasSize(2);
        assertThat(desk.lazaret
                        .cliAs("admin", "audit", "export", "--format", "jsonl")
                        .out())
                .contains("REVEAL_GRANTED")
                .doesNotContain("Ann", "ann at");
    }

    @Test
    void previewsCannotNarrowDownAMaskedValue() {
        long record = desk.hold("g1", "g@example.com");
        IntFunction<RestClient.Reply> guess = total -> desk.as(total % 2 == 0 ? "approver" : "second")
                .send(
                        "POST",
                        "/repairs/preview",
                        Map.of("record_ids", List.of(record), "fields", Map.of("total", total)));

        IntStream.of(1, 2, 3, 4, 5, 1, 5).forEach(total -> guess.apply(total).ok());
        assertThat(guess.apply(6).json().path("code").asString()).isEqualTo("TOO_MANY_GUESSES");
        desk.as("approver")
                .post(
                        "/repairs/preview",
                        Map.of("record_ids", List.of(record), "fields", Map.of("email", "h@example.com")));

        JsonNode reveal = desk.as("approver")
                .post("/reveals", Map.of("record_ids", List.of(record), "reason", "To set the total"));
        desk.as("second").post("/reveals/" + reveal.path("id") + "/grant", "{}");
        guess.apply(6).ok();
        assertThat(guess.apply(7).status()).isEqualTo(403);
    }

    @Test
    void thePagesLeadFromARecordToItsValuesAndIntoTheTrail() {
        long record = desk.hold("p1", HOSTILE);
        try (var browser = new Chromium()) {
            Tab support = browser.open(desk.lazaret.url()).signIn("support", TestLazaret.password("support"));
            support.go("/records/" + record)
                    .follow("Ask to see it unmasked")
                    .type("Reason", HOSTILE)
                    .inspect("reveal-new")
                    .press("Ask for the reveal")
                    .sees("Pending");

            Tab admin = browser.open(desk.lazaret.url()).signIn("admin", TestLazaret.password("admin"));
            admin.follow("Reveals")
                    .sees(HOSTILE)
                    .inspect("reveals")
                    .followRow()
                    .inspect("reveal")
                    .press("Grant for 15 minutes")
                    .sees("Granted to support");

            support.go("/records/" + record)
                    .lacks("alert(1)")
                    .follow("See it unmasked")
                    .sees(HOSTILE)
                    .inspect("revealed");
            support.press("End the reveal")
                    .sees("has ended")
                    .go("/account")
                    .type("What it is for", HOSTILE)
                    .press("Issue a token")
                    .sees("lz_")
                    .inspect("account");
            support.go("/account").lacks("lz_");

            admin.follow("Access").sees(HOSTILE, "approver:sal*").inspect("access");
            admin.follow("Audit trail")
                    .press("Verify the trail")
                    .sees("The trail is intact", "Record revealed")
                    .inspect("audit");
            admin.follow("Record revealed").lacks("Signed in");
        }
    }
}
