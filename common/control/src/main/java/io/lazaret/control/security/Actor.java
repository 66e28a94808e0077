package io.lazaret.control.security;

import io.lazaret.core.schema.Glob;
import java.security.Principal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.authentication.AuthenticationCredentialsNotFoundException;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.SimpleGrantedAuthority;
import org.springframework.security.core.context.SecurityContextHolder;

/**
 * The person or program on whose behalf a use case runs.
 *
 * @param roles those that hold for every source. Only they pass a {@code May…} annotation, so a use case is closed to
 *     limited roles until it is marked {@link ForSource} or {@link Narrowed}.
 */
public record Actor(String name, Set<Role> roles, List<LimitedRole> limited) implements Principal {
    public Actor {
        roles = Set.copyOf(roles);
        limited = List.copyOf(limited);
    }

    public Actor(String name, Set<Role> roles) {
        this(name, roles, List.of());
    }

    /** From roles as the configuration has them. The message of a refusal continues a sentence about their holder. */
    static Actor of(String name, List<String> words) {
        var roles = new HashSet<Role>();
        var limited = new ArrayList<LimitedRole>();
        for (String word : new LinkedHashSet<>(words)) {
            String[] parts = word.split(":", 2);
            Role role = Arrays.stream(Role.values())
                    .filter(known -> known.word().equals(parts[0]))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("has the unknown role '%s'. Choose from %s."
                            .formatted(
                                    parts[0],
                                    Arrays.stream(Role.values()).map(Role::word).collect(Collectors.joining(", ")))));
            if (parts.length == 1 || parts[1].equals("*")) {
                roles.add(role);
            } else if (Arrays.stream(Right.values()).noneMatch(right -> right.comesWith(role))) {
                throw new IllegalArgumentException(
                        "has '%s', but %s cannot be limited to sources.".formatted(word, role.word()));
            } else if (parts[1].matches("[a-z0-9_*?]+")) {
                limited.add(new LimitedRole(role, new Glob(parts[1])));
            } else {
                throw new IllegalArgumentException(
                        "has the role '%s', which names no source. Write one source or glob, as in approver:shop or approver:shop_*."
                                .formatted(word));
            }
        }
        return new Actor(name, roles, limited);
    }

    /** Whoever made the request that this thread serves. */
    public static Actor current() {
        return signedIn().orElseThrow(() -> new AuthenticationCredentialsNotFoundException("Nobody is signed in."));
    }

    public static Optional<Actor> signedIn() {
        Authentication authentication = SecurityContextHolder.getContext().getAuthentication();
        return authentication != null && authentication.getPrincipal() instanceof Actor actor
                ? Optional.of(actor)
                : Optional.empty();
    }

    /** For every source. */
    public boolean has(Role role) {
        return roles.contains(role);
    }

    /** No source means all of them. */
    public boolean may(Right right, @Nullable String source) {
        for (Role role : roles) {
            if (right.comesWith(role)) {
                return true;
            }
        }
        return source != null
                && limited.stream()
                        .anyMatch(role ->
                                right.comesWith(role.role()) && role.sources().matches(source));
    }

    public boolean mayForAll(Right right, Collection<String> sources) {
        return sources.isEmpty() ? may(right, null) : sources.stream().allMatch(source -> may(right, source));
    }

    public boolean maySomewhere(Right right) {
        return may(right, null) || limited.stream().anyMatch(role -> right.comesWith(role.role()));
    }

    public void require(Right right, String source) {
        requireForAll(right, List.of(source));
    }

    public void requireForAll(Right right, Collection<String> sources) {
        if (!mayForAll(right, sources)) {
            throw new AccessDeniedException("The roles are limited to other sources.");
        }
    }

    /** Such as {@code operator, approver:shop}. */
    public String roleWords() {
        return Stream.concat(
                        roles.stream().sorted().map(Role::word),
                        limited.stream().map(LimitedRole::word))
                .collect(Collectors.joining(", "));
    }

    public Authentication authentication() {
        return UsernamePasswordAuthenticationToken.authenticated(
                this,
                null,
                roles.stream()
                        .map(role -> new SimpleGrantedAuthority("ROLE_" + role.name()))
                        .toList());
    }

    @Override
    public String getName() {
        return name;
    }
}
