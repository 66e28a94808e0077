package io.lazaret.ui.frame;

import io.lazaret.control.operate.StoreOutage;
import io.lazaret.control.security.Actor;
import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.work.Failures;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.TypeMismatchException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.validation.BindException;
import org.springframework.web.bind.ServletRequestBindingException;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.servlet.ModelAndView;

/** Sends a refused form back with the reason and what was typed. Any other failure gets a page of its own. */
@ControllerAdvice("io.lazaret.ui")
@Order(Ordered.HIGHEST_PRECEDENCE)
class Refusals {
    private static final Logger log = LoggerFactory.getLogger(Refusals.class);

    @ExceptionHandler
    ModelAndView refused(LazaretException refusal, HttpServletRequest request) {
        return answer(request, HttpStatus.valueOf(refusal.kind().httpStatus()), refusal.getMessage());
    }

    @ExceptionHandler(AccessDeniedException.class)
    ModelAndView denied() {
        Actor actor = Actor.current();
        return page(
                HttpStatus.FORBIDDEN,
                "The roles of %s (%s) do not allow this. Nothing was changed. Ask someone who has the role for it."
                        .formatted(actor.name(), actor.roleWords()));
    }

    @ExceptionHandler({TypeMismatchException.class, ServletRequestBindingException.class, BindException.class})
    ModelAndView unreadable(HttpServletRequest request) {
        return answer(
                request,
                HttpStatus.BAD_REQUEST,
                "A value in the address or the form is missing or of the wrong kind. Nothing was changed. Check it and try again.");
    }

    private static ModelAndView storeDown(RuntimeException failure) {
        log.warn("A page cannot reach the store: {}", Failures.describe(failure));
        return page(
                HttpStatus.SERVICE_UNAVAILABLE,
                "Cannot reach the store, so nothing can be said about what is held. Changes wait in Kafka meanwhile. Reload once the store's database is back.");
    }

    /** Caught here because the container would log the message, which may quote a value. */
    @ExceptionHandler
    ModelAndView unexpected(RuntimeException failure, HttpServletRequest request) {
        if (StoreOutage.explains(failure)) {
            return storeDown(failure);
        }
        log.error("{} {} failed: {}", request.getMethod(), request.getRequestURI(), Failures.describe(failure));
        return page(HttpStatus.INTERNAL_SERVER_ERROR, "");
    }

    private static ModelAndView answer(HttpServletRequest request, HttpStatus status, String message) {
        return request.getMethod().equals("POST") ? FormAnswer.refused(message) : page(status, message);
    }

    private static ModelAndView page(HttpStatus status, String explanation) {
        return new ModelAndView("error", Map.of("status", status.value(), "explanation", explanation), status);
    }
}
