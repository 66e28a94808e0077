package io.lazaret.control.security;

import java.security.Principal;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.security.authentication.AuthenticationCredentialsNotFoundException;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.SimpleGrantedAuthority;
import org.springframework.security.core.context.SecurityContextHolder;

/** The person or program on whose behalf a use case runs. */
public record Actor(String name, Set<Role> roles) implements Principal {
    public Actor {
        roles = Set.copyOf(roles);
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

    public boolean has(Role role) {
        return roles.contains(role);
    }

    /** Such as {@code approver, operator}. */
    public String roleWords() {
        return roles.stream().sorted().map(Role::word).collect(Collectors.joining(", "));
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
