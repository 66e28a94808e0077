package io.lazaret.system.kit;

import io.lazaret.standalone.Lazaret;
import java.io.PrintWriter;
import java.io.StringWriter;

/** What a {@code lazaret} command printed, and how it ended. */
public record CliResult(int exitCode, String out, String err) {
    /** Runs the command in this JVM. */
    public static CliResult of(String... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int exitCode = Lazaret.commandLine()
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(arguments);
        return new CliResult(exitCode, out.toString(), err.toString());
    }
}
