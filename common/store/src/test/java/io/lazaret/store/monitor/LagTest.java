package io.lazaret.store.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LagTest {
    @ParameterizedTest
    @CsvSource({"2, , 0", "2, 0.9, 0", "600, , ", "600, 0, ", "600, 1, ", "600, 2, 600", "600, 11, 60"})
    void aTargetCatchesUpOnlyByWhatItGainsOnTheSource(double behind, Double pace, Long seconds) {
        assertThat(new Lag("shop", "warehouse", Instant.EPOCH, behind, pace).catchUpSeconds())
                .isEqualTo(seconds);
    }
}
