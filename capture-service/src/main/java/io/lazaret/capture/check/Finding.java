package io.lazaret.capture.check;

/**
 * Something that would stop or surprise a run.
 *
 * @param subject such as {@code source shop}
 * @param remedy the SQL or the setting that mends it
 */
public record Finding(Severity severity, String subject, String cause, String remedy) {

    public enum Severity {
        /** A source or a table would not flow. */
        BLOCKER,
        NOTE
    }

    static Finding blocker(String subject, String cause, String remedy) {
        return new Finding(Severity.BLOCKER, subject, cause, remedy);
    }

    static Finding note(String subject, String cause, String remedy) {
        return new Finding(Severity.NOTE, subject, cause, remedy);
    }

    public boolean blocks() {
        return severity == Severity.BLOCKER;
    }

    public String text() {
        return "%s: %s\n  %s".formatted(subject, cause, remedy);
    }
}
