package io.lazaret.system.repair;

import static io.lazaret.system.repair.Desk.replayOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Operation;
import io.lazaret.core.event.Origin;
import io.lazaret.core.event.Row;
import io.lazaret.core.rules.Stage;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.core.wire.Wire;
import io.lazaret.platform.kafka.TopicWriter;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.replay.send.Replayer;
import io.lazaret.store.delivery.Receipt;
import io.lazaret.store.delivery.Receipts;
import io.lazaret.store.job.Claim;
import io.lazaret.store.job.ReplayJobs;
import io.lazaret.store.job.ReplayTasks;
import io.lazaret.store.judge.Judge;
import io.lazaret.store.judge.Judgement;
import io.lazaret.store.quarantine.Admission;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.store.quarantine.Quarantine;
import io.lazaret.store.quarantine.Reason;
import io.lazaret.store.quarantine.RecordKeys;
import io.lazaret.store.quarantine.Withheld;
import io.lazaret.system.kit.CliResult;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

/** Workers race, die and fall behind. The warehouse ends right, and takes each repair once. */
class ReplayTest {
    private static final Duration LONG_LEASE = Duration.ofMinutes(5);

    @AutoClose
    static Desk desk;

    static ReplayTasks tasks;
    static Replayer worker;

    @BeforeAll
    static void open() {
        desk = new Desk("replay-attempts: 2, second-approver: false");
        tasks = desk.lazaret.bean(ReplayTasks.class);
        worker = desk.lazaret.bean(Replayer.class);
        desk.warehouse.sql("""
                create table public.writes (id bigint);
                create function public.count_write() returns trigger language plpgsql as
                    'begin insert into public.writes values (new.id); return null; end';
                create trigger count_write after insert or update on shop_public.orders for each row execute function public.count_write();
                alter table shop_public.orders enable always trigger count_write""");
    }

    @Test
    void twoWorkersRaceForOneRecord() {
        long id = approvedButNotQueued(1);
        long replay = desk.as("ops")
                .post("/replays", Map.of("kind", "quarantine", "record_ids", List.of(id)))
                .path("id")
                .asLong();

        List<Claim> won = IntStream.range(0, 4)
                .mapToObj(rival -> CompletableFuture.supplyAsync(
                        () -> tasks.claim(10, LONG_LEASE), task -> new Thread(task).start()))
                .toList()
                .stream()
                .flatMap(rival -> rival.join().stream())
                .toList();
        won.forEach(worker::replay);

        assertThat(won).as("claims besides the running worker's").hasSizeLessThan(2);
        assertThat(desk.awaitEnd(replay)).isEqualTo(Map.of("REPLAYED", 1L));
        assertArrivedOnce(1, id, 1);
    }

    @Test
    void aWorkerDiesBeforeItPublishes() {
        long id = approvedButNotQueued(2);

        startAndClaim(id, Duration.ZERO);

        assertArrivedOnce(2, id, 2);
    }

    @Test
    void aWorkerDiesAfterTheTargetsWriteAndBeforeItSaysSo() {
        long id = approvedButNotQueued(3);
        Claim claim = startAndClaim(id, LONG_LEASE);

        publishAsAWorkerWould(claim.records().get(0));

        assertArrivedOnce(3, id, 1);
        assertThat(desk.awaitEnd(claim.jobId())).isEqualTo(Map.of("REPLAYED", 1L));
    }

    @Test
    void aLeaseExpiresMidReplayAndItsFormerHolderIsFencedOff() {
        long id = approvedButNotQueued(4);
        Claim slow = startAndClaim(id, LONG_LEASE);
        Claim next = desk.lazaret.bean(TransactionTemplate.class).execute(status -> {
            tasks.renew(slow, Duration.ZERO);
            return tasks.claim(10, LONG_LEASE).orElseThrow();
        });

        tasks.fail(slow, slow.records(), "It speaks too late.");
        assertThat(desk.record(id).path("status").asString()).isEqualTo("REPLAYING");
        worker.replay(next);
        publishAsAWorkerWould(slow.records().get(0));

        assertArrivedOnce(4, id, 2);
    }

    @Test
    void aRecordIsReplayedAloneAndInItsGroupAtOnce() {
        List<Long> ids = desk.holdAll(50, 52, "EURO");
        JsonNode repair = desk.approve(desk.proposeCurrency(ids, "EUR"), false);

        List<CompletableFuture<JsonNode>> started = Stream.of(
                        Map.entry("record_ids", ids.subList(0, 1)), Map.entry("repair_id", repair.path("id")))
                .map(scope -> CompletableFuture.supplyAsync(
                        () -> desk.as("ops")
                                .post("/replays", Map.of("kind", "quarantine", scope.getKey(), scope.getValue())),
                        task -> new Thread(task).start()))
                .toList();

        var together = new HashMap<String, Long>();
        started.forEach(job -> desk.awaitEnd(job.join().path("id").asLong())
                .forEach((state, count) -> together.merge(state, count, Long::sum)));
        assertThat(together).isEqualTo(Map.of("REPLAYED", 3L, "SKIPPED", 1L));
        assertThat(desk.warehouse.rows("select id from writes where id between 50 and 52 order by id"))
                .containsExactly("50", "51", "52");
    }

    @Test
    void theSourceChangesTheRowBetweenProposalAndApproval() {
        long id = desk.hold(6, "EURO");
        JsonNode repair = desk.proposeCurrency(List.of(id), "EUR");

        desk.shop.sql("update orders set currency = 'USD' where id = 6");
        desk.awaitStatus(id, "SUPERSEDED");

        assertThat(desk.awaitEnd(replayOf(desk.approve(repair)))).isEqualTo(Map.of("SKIPPED", 1L));
        assertWarehouse(6, "USD");
    }

    @Test
    void aRepairThatIsOnItsWayLosesToANewerChange() {
        long id = approvedButNotQueued(7);
        Claim claim = startAndClaim(id, LONG_LEASE);

        desk.shop.sql("update orders set currency = 'USD' where id = 7");
        desk.awaitStatus(id, "SUPERSEDED");
        publishAsAWorkerWould(claim.records().get(0));

        assertWarehouse(7, "USD");
        assertThat(desk.awaitEnd(claim.jobId())).isEqualTo(Map.of("SUPERSEDED", 1L));
    }

    @Test
    void theSourceRepeatsTheRowWhileItsRepairIsOnItsWay() {
        long id = approvedButNotQueued(8);
        Claim stale = startAndClaim(id, LONG_LEASE);

        desk.shop.sql("update orders set currency = currency where id = 8");

        assertArrivedOnce(8, id, 2);
        assertThat(tasks.owned(stale, stale.records())).isEmpty();
        assertThat(desk.lookUp(8).at("/matches/0/targets/0/held").asBoolean()).isFalse();
    }

    @Test
    void aReceiptReachesTheStoreBeforeItsRecordWhichIsThenDeliveredTwice() {
        var table = new TableName("public", "orders");
        var key = new Row(List.of("id"), new String[] {"12"});
        var late = new Change(
                "late",
                "shop",
                table,
                1,
                Operation.CREATE,
                new Version(1, 1, 0, 0),
                key,
                null,
                key,
                Change.Image.EXACT,
                new Origin(1, 1, Instant.EPOCH, Instant.EPOCH),
                null);
        var withheld = new Withheld(
                late, null, Stage.SCHEMA, List.of(new Reason("LATE", null, "came late")), "0", "shop", null, Map.of());
        byte[] keyHash = desk.lazaret.bean(RecordKeys.class).of("shop", table, key);
        desk.lazaret
                .bean(Receipts.class)
                .record(List.of(new Receipt("warehouse", "shop", table, keyHash, new Version(1, 2, 0, 0), false)));
        desk.lazaret.store().awaitValue("select count(*) from confirmation_due", "0");
        Quarantine quarantine = desk.lazaret.bean(Quarantine.class);

        assertThat(quarantine.hold(List.of(withheld, withheld))).containsExactly(Admission.OPENED, Admission.REPEATED);

        desk.awaitStatus(desk.lookUp(12).at("/records/0/id").asLong(), "SUPERSEDED");
        assertThat(quarantine.hold(List.of(withheld))).containsExactly(Admission.REPEATED);
        assertThat(desk.lookUp(12).path("records")).hasSize(1);
    }

    @Test
    void aPatchBringsASecondFault() {
        long id = desk.hold(9, "EURO");
        JsonNode repair = desk.propose(List.of(id), "fields", Map.of("currency", "EUR", "total", -5));
        assertThat(repair.at("/preview/still_fail").asInt()).isEqualTo(1);

        assertThat(desk.awaitEnd(replayOf(desk.approve(repair)))).isEqualTo(Map.of("FAILED", 1L));
        assertThat(desk.awaitStatus(id, "QUARANTINED").path("remark").asString())
                .contains("INVALID_TOTAL");

        desk.approve(desk.proposeCurrency(List.of(id), "EUR"));
        assertArrivedOnce(9, id, 2);
    }

    @Test
    void aStuckRecordRunsOutOfAttemptsAndBlocksNoOther() {
        List<Long> ids = desk.holdAll(100, 102, "EURO");
        JsonNode repair = desk.proposeCurrency(ids, "EUR");
        desk.lazaret
                .store()
                .sql(
                        "update held_payload set sealed_message = (select sealed_message from held_payload where record_id = %d) where record_id = %d"
                                .formatted(ids.get(1), ids.get(0)));

        long replay = replayOf(desk.approve(repair));

        assertThat(desk.awaitEnd(replay)).isEqualTo(Map.of("REPLAYED", 2L, "FAILED", 1L));
        assertThat(desk.as("ops")
                        .get("/replays/%d/records?state=FAILED".formatted(replay))
                        .at("/items/0/remark")
                        .asString())
                .contains("after 2 attempts");
    }

    @Test
    void aLargeReplayTriesAFewFirstAndStopsIfTheyFail() {
        List<Long> ids = desk.holdAll(1000, 1149, "EURO");
        JsonNode wrong = desk.approve(desk.proposeCurrency(ids, "EUROS"));

        Map<String, Long> stopped = desk.awaitEnd(replayOf(wrong));
        assertThat(stopped).containsOnlyKeys("FAILED", "CANCELLED");
        assertThat(stopped.get("CANCELLED")).isGreaterThanOrEqualTo(130);

        desk.as("approver").post("/repairs/" + wrong.path("id") + "/withdrawal", null);
        assertThat(desk.awaitEnd(replayOf(desk.approve(desk.proposeCurrency(ids, "EUR")))))
                .isEqualTo(Map.of("REPLAYED", 150L));
    }

    @Test
    void aSlowReplayIsCancelledAndFinishedFromTheCommandLine() {
        String repair = desk.approve(desk.proposeCurrency(desk.holdAll(200, 259, "EURO"), "EUR"), false)
                .path("id")
                .asString();
        long slow = desk.as("ops")
                .post("/replays", Map.of("kind", "quarantine", "repair_id", repair, "rate", 1))
                .path("id")
                .asLong();

        assertThat(desk.lazaret.cli("replay", "cancel", Long.toString(slow)).out())
                .contains("CANCELLED");
        assertThat(desk.awaitEnd(slow)).containsKey("CANCELLED");
        CliResult rest = desk.lazaret.cli("replay", "start", "--repair", repair, "--wait");

        assertThat(rest.exitCode()).as(rest.err()).isZero();
        assertThat(desk.warehouse.value("select count(*) from writes where id between 200 and 259"))
                .isEqualTo("60");
    }

    @Test
    void aTeamOfOneApprovesItsOwnRepairAndTheTrailSaysSo() {
        JsonNode repair = desk.proposeCurrency(List.of(desk.hold(11, "EURO")), "EUR");

        desk.as("approver")
                .post(
                        "/repairs/" + repair.path("id") + "/approval",
                        Map.of("digest", repair.path("digest"), "replay", false));

        assertThat(desk.lazaret
                        .store()
                        .value(
                                "select detail from audit_entry where action = 'REPAIR_APPROVED' and subject = 'repair:%s'"
                                        .formatted(repair.path("id"))))
                .contains("second-approver is off");
    }

    private static long approvedButNotQueued(long order) {
        long id = desk.hold(order, "EURO");
        desk.approve(desk.proposeCurrency(List.of(id), "EUR"), false);
        return id;
    }

    /** One transaction, so that the running worker cannot get there first. */
    private static Claim startAndClaim(long id, Duration lease) {
        return desk.lazaret.bean(TransactionTemplate.class).execute(status -> {
            desk.lazaret
                    .bean(ReplayJobs.class)
                    .start(desk.lazaret.bean(HeldRecords.class).lock(new long[] {id}), null, "ops", 10_000);
            Claim claim = tasks.claim(10, lease).orElseThrow();
            desk.lazaret
                    .bean(JdbcClient.class)
                    .sql("update replay_job set next_claim_at = now() where id = ?")
                    .param(claim.jobId())
                    .update();
            return claim;
        });
    }

    private static void publishAsAWorkerWould(HeldRecord record) {
        Judge judge = desk.lazaret.bean(Judge.class);
        Message held = desk.lazaret.bean(Payloads.class).message(record);
        Message repaired = ((Judgement.Passed) judge.rerun(
                        held,
                        judge.document(held).orElseThrow().put("currency", "EUR"),
                        record.revision(),
                        null,
                        List.of()))
                .message();
        Topics topics = desk.lazaret.bean(Topics.class);
        try (TopicWriter writer = topics.writer(topics.valid("shop"))) {
            writer.send(Wire.recordKey(repaired), Wire.encode(repaired));
            writer.awaitAcknowledged();
        }
    }

    private static void assertArrivedOnce(long order, long id, int attempts) {
        assertThat(desk.awaitStatus(id, "REPLAYED").path("attempts").asInt()).isEqualTo(attempts);
        assertWarehouse(order, "EUR");
    }

    /** A later change to the same row shares its partition, so once that is in, every copy of the repair has been seen. */
    private static void assertWarehouse(long order, String currency) {
        assertThat(desk.currencyInWarehouse(order)).isEqualTo(currency);
        desk.shop.sql("update orders set currency = '%s', total = 99 where id = %d".formatted(currency, order));
        desk.warehouse.awaitValue("select total from shop_public.orders where id = " + order, "99");
        assertThat(desk.warehouse.value("select count(*) from writes where id = " + order))
                .as("writes, with the later one")
                .isEqualTo("2");
    }
}
