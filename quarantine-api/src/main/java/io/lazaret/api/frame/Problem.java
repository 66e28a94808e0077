package io.lazaret.api.frame;

import io.lazaret.control.operate.StoreOutage;
import io.lazaret.core.error.LazaretException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.TypeMismatchException;
import org.springframework.http.HttpStatus;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.core.AuthenticationException;
import org.springframework.validation.BindException;
import org.springframework.web.ErrorResponse;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** An RFC 9457 problem. Parsers and drivers quote what they were given, so their messages never become its detail. */
record Problem(String type, String title, int status, String code, String detail) {

    static Problem of(Exception failure) {
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof LazaretException known) {
                return of(HttpStatus.valueOf(known.kind().httpStatus()), known.code(), known.getMessage());
            }
        }
        if (failure instanceof AuthenticationException) {
            return of(
                    HttpStatus.UNAUTHORIZED, "UNAUTHORIZED", "Send a known token as 'Authorization: Bearer <token>'.");
        }
        if (failure instanceof AccessDeniedException) {
            return of(
                    HttpStatus.FORBIDDEN,
                    "FORBIDDEN",
                    "Your roles do not allow this. Nothing was changed. Ask someone whose role does.");
        }
        if (failure instanceof HttpMessageNotReadableException) {
            return of(
                    HttpStatus.BAD_REQUEST,
                    "BAD_JSON",
                    faultInBody(failure.getCause()) + " Nothing was saved. Mend the body and send it again.");
        }
        if (failure instanceof TypeMismatchException mismatch) {
            return of(
                    HttpStatus.BAD_REQUEST,
                    "BAD_PARAMETER",
                    "The parameter '%s' must be %s."
                            .formatted(mismatch.getPropertyName(), describe(mismatch.getRequiredType())));
        }
        if (failure instanceof BindException bind && bind.getFieldError() != null) {
            return of(
                    HttpStatus.BAD_REQUEST,
                    "BAD_PARAMETER",
                    "The parameter '%s' has a value that does not fit it."
                            .formatted(bind.getFieldError().getField()));
        }
        if (failure instanceof ErrorResponse standard) {
            HttpStatus status = HttpStatus.valueOf(standard.getStatusCode().value());
            String detail = status == HttpStatus.NOT_FOUND
                    ? "There is no such call. /v3/api-docs lists them all."
                    : standard.getBody().getDetail();
            return of(status, status.name(), Objects.requireNonNullElse(detail, status.getReasonPhrase()));
        }
        if (StoreOutage.explains(failure)) {
            return of(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    "STORE_UNAVAILABLE",
                    "The store did not answer. See whether the call took effect, and try again in a moment.");
        }
        return of(
                HttpStatus.INTERNAL_SERVER_ERROR,
                "INTERNAL_ERROR",
                "Lazaret failed while answering, and its log says where. See whether the call took effect before you repeat it.");
    }

    private static Problem of(HttpStatus status, String code, String detail) {
        return new Problem("about:blank", status.getReasonPhrase(), status.value(), code, detail);
    }

    private static String faultInBody(@Nullable Throwable cause) {
        if (cause instanceof UnrecognizedPropertyException unknown) {
            return "The body has the unknown field '%s'. Known there: %s."
                    .formatted(
                            pathOf(unknown),
                            unknown.getKnownPropertyIds().stream()
                                    .map(Object::toString)
                                    .sorted()
                                    .collect(Collectors.joining(", ")));
        }
        if (cause instanceof DatabindException wrong && !wrong.getPath().isEmpty()) {
            return "The field '%s' has a value that does not fit it.".formatted(pathOf(wrong));
        }
        TokenStreamLocation place = cause instanceof JacksonException broken ? broken.getLocation() : null;
        return place == null
                ? "The call needs one JSON object as its body."
                : "The body is not the JSON object that the call takes, at line %d, column %d."
                        .formatted(place.getLineNr(), place.getColumnNr());
    }

    private static String pathOf(JacksonException failure) {
        return failure.getPath().stream()
                .map(step -> Objects.requireNonNullElse(step.getPropertyName(), Integer.toString(step.getIndex())))
                .collect(Collectors.joining("."));
    }

    private static String describe(@Nullable Class<?> type) {
        if (type == null) {
            return "of another type";
        }
        return type.isEnum()
                ? "one of " + Arrays.toString(type.getEnumConstants())
                : "of the type " + type.getSimpleName().toLowerCase(Locale.ROOT);
    }
}
