package io.lazaret.core.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharesTest {
    @ParameterizedTest
    @CsvSource({
        "0, 0%",
        "0.000001, <0.01%",
        "0.002, 0.2%",
        "0.5, 50%",
        "0.98765, 98.77%",
        "0.999999, >99.99%",
        "1, 100%"
    })
    void onlyAllAndNoneAreRoundFigures(double share, String text) {
        assertThat(Shares.text(share)).isEqualTo(text);
    }
}
