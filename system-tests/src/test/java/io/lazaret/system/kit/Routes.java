package io.lazaret.system.kit;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** Every address that a running Lazaret serves, so that a test meets the newest one too. */
public final class Routes {
    public record Route(String method, String pattern, Optional<String> consumes) {
        public boolean isApi() {
            return pattern.startsWith("/api/");
        }

        /** Without the API's prefix, and with this in the place of each variable. */
        public String path(String variable) {
            return pattern.replace("/api/v1", "").replaceAll("\\{[^}]+}", variable)
                    + (method.equals("GET") && pattern.endsWith("/drain") ? "?table=a.b&position=0/1" : "");
        }
    }

    private Routes() {}

    public static List<Route> of(TestLazaret process) {
        // The servlet learns its routes at the first request.
        process.anonymous().getRoot("/actuator/health/liveness");
        return process.bean(DispatcherServlet.class).getHandlerMappings().stream()
                .filter(RequestMappingHandlerMapping.class::isInstance)
                .flatMap(mapping -> ((RequestMappingHandlerMapping) mapping).getHandlerMethods().entrySet().stream())
                .filter(handler -> handler.getValue().getBeanType().getName().startsWith("io.lazaret."))
                .map(Map.Entry::getKey)
                .flatMap(mapping -> mapping.getPatternValues().stream()
                        .map(pattern -> new Route(
                                mapping.getMethodsCondition()
                                        .getMethods()
                                        .iterator()
                                        .next()
                                        .name(),
                                pattern,
                                mapping.getConsumesCondition().getConsumableMediaTypes().stream()
                                        .findFirst()
                                        .map(Object::toString))))
                .toList();
    }
}
