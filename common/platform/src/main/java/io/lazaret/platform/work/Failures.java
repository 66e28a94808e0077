package io.lazaret.platform.work;

import io.lazaret.core.error.LazaretException;
import java.net.SocketException;
import java.nio.file.FileSystemException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Set;
import org.apache.kafka.common.KafkaException;
import org.postgresql.util.PSQLException;

/** Words a failure for a log, a status or an alert. Drivers and parsers quote values, so few messages are trusted. */
public final class Failures {
    /** SQLSTATE classes that speak of connections, rights, objects and resources, and never of a value. */
    private static final Set<String> WITHOUT_VALUES =
            Set.of("08", "0A", "25", "28", "2B", "3D", "3F", "40", "42", "53", "54", "55", "57", "58");

    private Failures() {}

    public static String describe(Throwable failure) {
        Throwable root = failure;
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof LazaretException known) {
                return known.getMessage();
            }
            if (link instanceof PSQLException sql) {
                return describe(sql);
            }
            if (isLostConnection(link) && link.getCause() == null) {
                return "The connection to the store was lost.";
            }
            root = link;
        }
        if (root instanceof KafkaException || root instanceof SocketException || root instanceof FileSystemException) {
            return root.getClass().getSimpleName() + ": " + root.getMessage();
        }
        return root.getClass().getName() + placeOf(root);
    }

    /** A rollback on a lost connection fails too, and the pool's complaint, which has no state, replaces the cause. */
    public static boolean isLostConnection(Throwable failure) {
        return failure instanceof SQLException sql
                && (String.valueOf(sql.getSQLState()).matches("08...|57P0.")
                        || "Connection is closed".equals(sql.getMessage()));
    }

    private static String describe(PSQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        return WITHOUT_VALUES.contains(state.substring(0, 2))
                ? String.valueOf(failure.getMessage()).lines().findFirst().orElse(state)
                : "PostgreSQL answered with SQLSTATE " + state + placeOf(failure);
    }

    private static String placeOf(Throwable failure) {
        return Arrays.stream(failure.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("io.lazaret."))
                .findFirst()
                .map(frame -> " at " + frame)
                .orElse("");
    }
}
