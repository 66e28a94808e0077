package io.lazaret.control.security;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.config.SsoProperties;
import io.lazaret.store.access.SsoNames;
import io.lazaret.store.audit.Audit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.security.authentication.AuthenticationServiceException;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.DisabledException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/** Gives a person whom the identity provider vouches for the roles of their groups. It is audited whichever way it ends. */
@Component
public class SsoSignIn {
    private static final int LONGEST_NAME = 200;

    /** What the provider says of a person. */
    public record Person(String subject, @Nullable String name, List<String> groups) {}

    private final LazaretProperties properties;
    private final SsoNames names;
    private final Audit audit;

    SsoSignIn(LazaretProperties properties, SsoNames names, Audit audit) {
        this.properties = properties;
        this.names = names;
        this.audit = audit;
    }

    static void requireSound(@Nullable SsoProperties sso) {
        for (SsoProperties.Group group : sso == null ? List.<SsoProperties.Group>of() : sso.groups()) {
            try {
                Actor.of(group.name(), group.roles());
            } catch (IllegalArgumentException e) {
                throw LazaretException.invalid(
                        "INVALID_GROUP", "The group %s under lazaret.sso %s".formatted(group.name(), e.getMessage()));
            }
        }
    }

    /** A {@link DisabledException} says that no group gives a role, and a {@link BadCredentialsException} that the name will not do. */
    public Actor admit(Person person) {
        try {
            return check(person, requireNonNull(properties.sso()));
        } catch (DataAccessException | TransactionException e) {
            throw new AuthenticationServiceException("The sign-in could not be audited.", e);
        }
    }

    private Actor check(Person person, SsoProperties sso) {
        String claimed = person.name();
        if (claimed == null
                || claimed.isBlank()
                || claimed.length() > LONGEST_NAME
                || claimed.chars().anyMatch(Character::isISOControl)) {
            throw new BadCredentialsException(
                    refuse("?", "the claim %s holds no usable name".formatted(sso.nameClaim())));
        }
        List<String> roles = sso.groups().stream()
                .filter(group -> person.groups().contains(group.name()))
                .flatMap(group -> group.roles().stream())
                .toList();
        if (roles.isEmpty()) {
            throw new DisabledException(
                    refuse(claimed, "no group in the claim %s gives a role".formatted(sso.groupsClaim())));
        }
        Actor actor = Optional.of(claimed)
                .filter(this::isFree)
                .flatMap(name -> names.nameOf(sso.issuer(), person.subject(), name))
                .filter(this::isFree)
                .map(name -> Actor.of(name, roles))
                .orElseThrow(() -> new BadCredentialsException(refuse(claimed, "the name is someone else's")));
        audit.record(actor.name(), "SIGNED_IN", "user:" + actor.name(), "By single sign-on, as " + actor.roleWords());
        return actor;
    }

    private boolean isFree(String name) {
        return !name.equals(Audit.SYSTEM) && !properties.users().containsKey(name);
    }

    private String refuse(String name, String why) {
        audit.record(Audit.SYSTEM, "SIGN_IN_REFUSED", "user:" + name, "By single sign-on: " + why);
        return why;
    }
}
