package io.lazaret.standalone.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class LoggedFailureTest {
    @Test
    void anExceptionInTheLogIsNamedButNotQuoted() {
        var log = new ByteArrayOutputStream();
        PrintStream err = System.err;
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            LoggerFactory.getLogger("some.library").error("It failed", new NumberFormatException("4111 1111"));
        } finally {
            System.setErr(err);
        }

        assertThat(log.toString(UTF_8))
                .contains("It failed: java.lang.NumberFormatException at io.lazaret.standalone.run.LoggedFailureTest")
                .doesNotContain("4111")
                .hasLineCount(1);
    }
}
