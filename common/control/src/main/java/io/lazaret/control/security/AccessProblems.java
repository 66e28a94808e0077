package io.lazaret.control.security;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.web.AuthenticationEntryPoint;
import org.springframework.security.web.access.AccessDeniedHandler;
import tools.jackson.databind.json.JsonMapper;

/** Answers 401 and 403 as RFC 9457 problems. */
final class AccessProblems implements AuthenticationEntryPoint, AccessDeniedHandler {
    record Problem(String title, int status, String detail, String instance, String code) {}

    @Override
    public void commence(HttpServletRequest request, HttpServletResponse response, AuthenticationException cause)
            throws IOException {
        response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        write(
                request,
                response,
                HttpStatus.UNAUTHORIZED,
                "The request has no token, or one that is unknown, revoked or expired. Nothing was done. Send 'Authorization: Bearer' with a live token.");
    }

    @Override
    public void handle(HttpServletRequest request, HttpServletResponse response, AccessDeniedException cause)
            throws IOException {
        Actor actor = Actor.current();
        write(
                request,
                response,
                HttpStatus.FORBIDDEN,
                "The roles of %s (%s) do not allow this. Nothing was done. Use a token whose user has the role for it."
                        .formatted(actor.name(), actor.roleWords()));
    }

    private static void write(
            HttpServletRequest request, HttpServletResponse response, HttpStatus status, String detail)
            throws IOException {
        response.setStatus(status.value());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        JsonMapper.shared()
                .writeValue(
                        response.getOutputStream(),
                        new Problem(
                                status.getReasonPhrase(),
                                status.value(),
                                detail,
                                request.getRequestURI(),
                                status.name()));
    }
}
