package io.lazaret.core.error;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A failure whose text is fit to show: it names the cause, what became of the data and the remedy, and quotes no
 * payload. Programs read the code.
 */
public class LazaretException extends RuntimeException {
    /** What the caller can do about it. */
    public enum Kind {
        /** The input or the configuration must be mended. */
        INVALID(400),

        NOT_FOUND(404),
        FORBIDDEN(403),
        /** The request was sound, but things have moved on since. */
        CONFLICT(409),

        TOO_LARGE(413),
        /** Trying again later may work. */
        UNAVAILABLE(503);

        private final int httpStatus;

        Kind(int httpStatus) {
            this.httpStatus = httpStatus;
        }

        public int httpStatus() {
            return httpStatus;
        }
    }

    private final Kind kind;
    private final String code;

    public LazaretException(Kind kind, String code, String message) {
        this(kind, code, message, null);
    }

    public LazaretException(Kind kind, String code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
        this.code = code;
    }

    public static LazaretException invalid(String code, String message) {
        return new LazaretException(Kind.INVALID, code, message);
    }

    public static LazaretException notFound(String code, String message) {
        return new LazaretException(Kind.NOT_FOUND, code, message);
    }

    public static LazaretException conflict(String code, String message) {
        return new LazaretException(Kind.CONFLICT, code, message);
    }

    public Kind kind() {
        return kind;
    }

    public String code() {
        return code;
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }
}
