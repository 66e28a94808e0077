package io.lazaret.validation.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.platform.config.GateAction;
import io.lazaret.platform.config.GateOptions;
import io.lazaret.store.gate.Sample;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShareGateTest {
    private static Sample sample(long judged, long held) {
        return new Sample(
                judged,
                List.of(
                        new Sample.Faults(Sample.ANY_HELD, 1, held),
                        new Sample.Faults("INVALID_A", 1, held / 2),
                        new Sample.Faults("INVALID_B", 1, held - held / 2)));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # reason, budget, baseline, judged, held, judged before, held before, trips
                     ,     2%,   , 1000,  20,      0,   0, false
                     ,     2%,   , 1000,  21,      0,   0, true
                     ,     2%,   ,  999, 999,      0,   0, false
                     ,     0%,   , 1000,   0,      0,   0, false
            INVALID_*,     2%,   , 1000,  40,      0,   0, false
            INVALID_*,     2%,   , 1000,  41,      0,   0, true
            MISSING_*,     2%,   , 1000, 500,      0,   0, false
                     ,       ,  5, 1000,  80, 100000, 200, true
                     ,       ,  5, 1000,   9, 100000, 200, false
                     ,       ,  5, 1000,  80,    999,   0, false
                     ,       ,  5, 1000,   1,   1000,   0, false
                     ,     1%,  5, 1000,   9, 100000,   0, false
                     ,     1%,  5, 1000,  80,   1000,  70, false
            """)
    void tripsOnlyPastEveryLimit(
            String reason,
            String budget,
            Double baseline,
            long judged,
            long held,
            long judgedBefore,
            long heldBefore,
            boolean trips) {
        var gate = new ShareGate(new GateOptions(
                "*",
                reason,
                Duration.ofMinutes(5),
                1000,
                budget,
                baseline,
                Duration.ofDays(1),
                GateAction.ALERT,
                Duration.ZERO));

        assertThat(gate.judge(sample(judged, held), () -> sample(judgedBefore, heldBefore))
                        .isPresent())
                .isEqualTo(trips);
    }
}
