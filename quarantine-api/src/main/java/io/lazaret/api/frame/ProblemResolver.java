package io.lazaret.api.frame;

import io.lazaret.platform.work.Failures;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.Ordered;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.ErrorResponse;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;
import tools.jackson.databind.json.JsonMapper;

/** Answers every failure under {@code /api} with a problem, also where no controller was found. */
@Component
class ProblemResolver implements HandlerExceptionResolver, Ordered {
    private static final Logger log = LoggerFactory.getLogger(ProblemResolver.class);

    private final JsonMapper json;

    ProblemResolver(JsonMapper json) {
        this.json = json;
    }

    @Override
    public @Nullable ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception failure) {
        if (!request.getRequestURI().startsWith(request.getContextPath() + "/api/")) {
            return null;
        }
        Problem problem = Problem.of(failure);
        if (problem.status() >= 500) {
            log.warn("{} {} failed: {}", request.getMethod(), request.getRequestURI(), Failures.describe(failure));
        }
        if (!response.isCommitted()) {
            response.resetBuffer();
            response.setStatus(problem.status());
            response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
            if (failure instanceof ErrorResponse standard) {
                standard.getHeaders().toSingleValueMap().forEach(response::setHeader);
            }
            try {
                response.getOutputStream().write(json.writeValueAsBytes(problem));
            } catch (IOException e) {
                log.debug("The caller left before its answer");
            }
        }
        return new ModelAndView();
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
