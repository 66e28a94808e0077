package io.lazaret.control.security;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpHeaders;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.context.RequestAttributeSecurityContextRepository;
import org.springframework.security.web.context.SecurityContextRepository;
import org.springframework.web.filter.OncePerRequestFilter;

/** Makes the holder of the request's token its actor. Without a known token the request stays anonymous. */
final class BearerTokenFilter extends OncePerRequestFilter {
    private static final String SCHEME = "Bearer ";

    private final SecurityContextRepository contexts = new RequestAttributeSecurityContextRepository();
    private final LiveTokens tokens;

    BearerTokenFilter(LiveTokens tokens) {
        this.tokens = tokens;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (header != null && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            tokens.holderOf(new Secret(header.substring(SCHEME.length()).strip()))
                    .ifPresent(actor -> {
                        SecurityContext context = SecurityContextHolder.createEmptyContext();
                        context.setAuthentication(actor.authentication());
                        SecurityContextHolder.setContext(context);
                        contexts.saveContext(context, request, response);
                    });
        }
        chain.doFilter(request, response);
    }
}
