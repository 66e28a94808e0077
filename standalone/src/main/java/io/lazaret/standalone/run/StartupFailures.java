package io.lazaret.standalone.run;

import static java.util.stream.Collectors.joining;

import io.lazaret.core.error.LazaretException;

/** Finds the sentence worth showing under Spring's layers of exceptions. */
final class StartupFailures {
    private StartupFailures() {}

    static LazaretException explain(RuntimeException failure) {
        Throwable root = failure;
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof LazaretException known) {
                return known;
            }
            root = link;
        }
        // No record has been read yet, so the message cannot quote one.
        return new LazaretException(
                LazaretException.Kind.UNAVAILABLE,
                "START_FAILED",
                "Lazaret did not start: %s%nRun the command again with --stack-trace to see more."
                        .formatted(root.toString().lines().limit(3).collect(joining("\n"))),
                failure);
    }
}
