package io.lazaret.ui.frame;

import io.lazaret.control.alert.AlertBoard;
import io.lazaret.control.browse.Reveals;
import io.lazaret.control.repair.Repairs;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.Right;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Puts the number of waiting repairs and reveals, and of new alerts, in the navigation. Error pages do without the store. */
@Component
class Attention implements HandlerInterceptor, WebMvcConfigurer {
    public record Counts(long inbox, long alerts, long reveals) {}

    private final Repairs repairs;
    private final AlertBoard alerts;
    private final Reveals reveals;

    Attention(Repairs repairs, AlertBoard alerts, Reveals reveals) {
        this.reveals = reveals;
        this.repairs = repairs;
        this.alerts = alerts;
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).excludePathPatterns("/error", "/login");
    }

    @Override
    public void postHandle(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable ModelAndView page) {
        if (page != null && page.isReference() && Actor.current().maySomewhere(Right.BROWSE)) {
            page.addObject(
                    "attention",
                    new Counts(
                            repairs.pendingCount(),
                            alerts.open().stream()
                                    .filter(alert -> !alert.acknowledged())
                                    .count(),
                            reveals.toDecide()));
        }
    }
}
