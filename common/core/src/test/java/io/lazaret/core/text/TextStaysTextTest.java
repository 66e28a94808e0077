package io.lazaret.core.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TextStaysTextTest {
    @Test
    void noCellBeginsAFormula() {
        assertThat(Stream.of("=1+1", " +1", "-1", "@SUM(A1)", "\t=1", "a;=1", "a\n\"=1", "＝1", "a=1", "2027-01-04")
                        .map(Spreadsheet::text))
                .containsExactly(
                        "'=1+1", "' +1", "'-1", "'@SUM(A1)", "'\t=1", "a;'=1", "a\n'\"=1", "'＝1", "a=1", "2027-01-04");
        assertThat(Spreadsheet.row("a,b", "say \"hi\"", "=1")).isEqualTo("\"a,b\",\"say \"\"hi\"\"\",'=1\r\n");
    }

    @Test
    void aTerminalObeysNothing() {
        assertThat(Terminal.safe("é\t\n\r\033[2J" + (char) 0x9b + (char) 0x202e))
                .isEqualTo("é\t\n\\u000d\\u001b[2J\\u009b\\u202e");
    }
}
