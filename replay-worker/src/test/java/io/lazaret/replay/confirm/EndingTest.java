package io.lazaret.replay.confirm;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.core.rules.Stage;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.store.quarantine.Cause;
import io.lazaret.store.quarantine.Group;
import io.lazaret.store.quarantine.Hash;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.Status;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** With two targets, which the tests on real servers do not have. */
class EndingTest {
    private static final Set<String> TARGETS = Set.of("warehouse", "mart");
    private static final Version HELD = new Version(1, 10, 0, 0);
    private static final Version REPAIRED = HELD.withRevision(2);
    private static final Version NEWER = new Version(1, 11, 0, 0);
    private static final HeldRecord SENT = record(Status.REPLAYING, HELD, 2, null);

    @Test
    void aRecordIsReplayedOnlyOnceEveryTargetHasAnswered() {
        assertThat(ending(SENT, Map.of("warehouse", REPAIRED))).isInstanceOf(Ending.Open.class);
        assertThat(ending(SENT, Map.of("warehouse", REPAIRED, "mart", REPAIRED)))
                .isInstanceOf(Ending.Replayed.class);
        assertThat(ending(SENT, Map.of("warehouse", REPAIRED, "mart", NEWER))).isInstanceOf(Ending.Replayed.class);
        assertThat(ending(SENT, Map.of("warehouse", NEWER, "mart", NEWER))).isInstanceOf(Ending.Superseded.class);
    }

    @Test
    void theReceiptOfAnEarlierRepairSaysNothingOfThisOne() {
        Version earlier = HELD.withRevision(1);

        assertThat(ending(SENT, Map.of("warehouse", earlier, "mart", earlier))).isInstanceOf(Ending.Open.class);
        assertThat(ending(record(Status.APPROVED, HELD, 1, null), Map.of("warehouse", earlier, "mart", earlier)))
                .isInstanceOf(Ending.Open.class);
    }

    @Test
    void oneTargetsRefusalKeepsARecordFromCountingAsReplayed() {
        HeldRecord refusal = record(Status.QUARANTINED, REPAIRED, 2, "mart");

        assertThat(ending(SENT, Map.of(), refusal)).isInstanceOf(Ending.Open.class);
        assertThat(ending(SENT, Map.of("warehouse", REPAIRED), refusal)).isInstanceOf(Ending.Refused.class);
    }

    @Test
    void aNewerChangeThatOneTargetRefusedSpeaksForThatTargetAlone() {
        HeldRecord waiting = record(Status.QUARANTINED, HELD, 0, null);
        HeldRecord refused = record(Status.QUARANTINED, NEWER, 0, "mart");

        assertThat(ending(waiting, Map.of(), refused)).isInstanceOf(Ending.Open.class);
        assertThat(ending(waiting, Map.of("warehouse", NEWER), refused)).isInstanceOf(Ending.Superseded.class);
    }

    private static Ending ending(HeldRecord record, Map<String, Version> receipts, HeldRecord... others) {
        return Ending.of(
                record,
                TARGETS,
                receipts,
                Stream.concat(Stream.of(record), Stream.of(others)).toList());
    }

    private static HeldRecord record(Status status, Version version, int revision, String target) {
        var cause = new Cause(
                "shop",
                new TableName("public", "orders"),
                target == null ? Stage.SCHEMA : Stage.APPLY,
                target,
                List.of("CODE"),
                "1");
        var key = new Hash(new byte[] {1});
        return new HeldRecord(
                1,
                new Group(1, cause, "shop", List.of()),
                status,
                "event",
                version,
                revision,
                key,
                key,
                key,
                0,
                0,
                null,
                null,
                Instant.EPOCH,
                Instant.EPOCH);
    }
}
