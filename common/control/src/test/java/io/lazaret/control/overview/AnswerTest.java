package io.lazaret.control.overview;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.control.operate.SourceStatus.Status;
import io.lazaret.control.overview.Answer.Word;
import io.lazaret.store.count.Volume;
import io.lazaret.store.reconcile.Reconciliation;
import io.lazaret.store.reconcile.Reconciliation.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AnswerTest {
    private static final Instant NOW = Instant.parse("2026-03-31T12:00:00Z");

    @Test
    void freshNeedsEveryTableFlowingAndEveryTargetHeardFrom() {
        assertThat(fresh(source(Status.LIVE, Status.LIVE, 2L, null)))
                .isEqualTo(new Answer(
                        Word.YES, "Every target has every change up to 2 s ago. Left out while in quarantine: 7."));
        assertThat(fresh(source(Status.LIVE, Status.HELD, 2L, null)).word()).isEqualTo(Word.NO);
        assertThat(fresh(source(Status.SYNCING, Status.SYNCING, 2L, null)).word())
                .isEqualTo(Word.UNKNOWN);
        assertThat(fresh(source(Status.LIVE, Status.LIVE, null, null)).word()).isEqualTo(Word.UNKNOWN);
        assertThat(fresh(source(Status.RETIRED, Status.RETIRED, null, null)).word())
                .isEqualTo(Word.UNKNOWN);
    }

    @Test
    void onlyWhatIsOnTheWayToATargetMakesItStale() {
        List<Flow> flows = List.of(source(Status.LIVE, Status.LIVE, 2L, null));

        assertThat(Answer.fresh(flows, List.of(absent("replay"))).word()).isEqualTo(Word.YES);
        assertThat(Answer.fresh(flows, List.of(absent("sink"))).word()).isEqualTo(Word.NO);
    }

    @Test
    void rightIsTheWorstOfTheVerdicts() {
        assertThat(right(Verdict.EQUAL, Verdict.EXPLAINED)).isEqualTo(Word.YES);
        assertThat(right(Verdict.EQUAL, Verdict.INCOMPLETE)).isEqualTo(Word.UNKNOWN);
        assertThat(right(Verdict.EQUAL, null)).isEqualTo(Word.UNKNOWN);
        assertThat(right(null, Verdict.UNEXPLAINED)).isEqualTo(Word.NO);
    }

    private static Answer fresh(Flow flow) {
        return Answer.fresh(List.of(flow), List.of());
    }

    private static Word right(Verdict... verdicts) {
        return Answer.right(
                        Stream.of(verdicts)
                                .map(verdict -> source(Status.LIVE, Status.LIVE, 2L, verdict))
                                .toList(),
                        NOW)
                .word();
    }

    private static Blocker absent(String service) {
        return new Blocker(null, service, Blocker.Kind.ABSENT, "", NOW);
    }

    private static Flow source(Status status, Status table, Long lag, Verdict verdict) {
        Reconciliation proof = verdict == null
                ? null
                : new Reconciliation(
                        1,
                        "shop",
                        List.of(),
                        "ops",
                        NOW,
                        null,
                        null,
                        null,
                        Reconciliation.Status.DONE,
                        NOW,
                        NOW,
                        1,
                        verdict,
                        0L,
                        null);
        return new Flow(
                "shop",
                status.name(),
                null,
                Volume.NONE,
                7,
                NOW,
                List.of(new Flow.Arrival("warehouse", lag, 0L, false, null)),
                new Flow.Capture(null, Map.of(table, 1L), List.of(), List.of(), proof));
    }
}
