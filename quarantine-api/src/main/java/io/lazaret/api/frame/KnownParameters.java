package io.lazaret.api.frame;

import io.lazaret.core.error.LazaretException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Refuses a query parameter that a GET does not take, since a misspelt filter would quietly match everything. */
@Component
class KnownParameters implements HandlerInterceptor, WebMvcConfigurer {
    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).addPathPatterns("/api/**");
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (request.getMethod().equals("GET")
                && request.getQueryString() != null
                && handler instanceof HandlerMethod method) {
            List<String> known = Arrays.stream(method.getMethod().getParameters())
                    .flatMap(KnownParameters::namesOf)
                    .toList();
            if (!known.containsAll(request.getParameterMap().keySet())) {
                throw LazaretException.invalid(
                        "BAD_PARAMETER",
                        "The query has a parameter that this call does not take. It takes: %s.".formatted(known));
            }
        }
        return true;
    }

    private static Stream<String> namesOf(Parameter parameter) {
        RequestParam single = parameter.getAnnotation(RequestParam.class);
        if (single != null) {
            return Stream.of(single.name(), single.value(), parameter.getName())
                    .filter(name -> !name.isEmpty())
                    .limit(1);
        }
        return parameter.isAnnotationPresent(ParameterObject.class)
                ? Arrays.stream(parameter.getType().getRecordComponents()).map(RecordComponent::getName)
                : Stream.empty();
    }
}
