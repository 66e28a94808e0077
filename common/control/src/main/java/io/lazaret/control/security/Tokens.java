package io.lazaret.control.security;

import io.lazaret.core.error.LazaretException;
import io.lazaret.store.access.ApiToken;
import io.lazaret.store.access.ApiTokens;
import io.lazaret.store.audit.Audit;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Issuing and revoking API tokens. People issue only their own: an admin who could issue those of two approvers would
 * be both of them.
 */
@Service
@PreAuthorize("isAuthenticated()")
public class Tokens {
    private static final int USUAL_DAYS = 90;
    private static final int MOST_DAYS = 366;
    private static final int MOST_PER_USER = 50;
    private static final int LONGEST_NAME = 100;
    private static final int RANDOM_BYTES = 24;

    /** The only time that the token's text is told. */
    public record Issued(long id, String name, String token, Instant expiresAt) {
        @Override
        public String toString() {
            return "Token " + id;
        }
    }

    private final Accounts accounts;
    private final LiveTokens live;
    private final ApiTokens stored;
    private final Audit audit;
    private final TransactionTemplate transactions;
    private final Clock clock;

    Tokens(
            Accounts accounts,
            LiveTokens live,
            ApiTokens stored,
            Audit audit,
            TransactionTemplate transactions,
            Clock clock) {
        this.accounts = accounts;
        this.live = live;
        this.stored = stored;
        this.audit = audit;
        this.transactions = transactions;
        this.clock = clock;
    }

    public List<ApiToken> own() {
        String user = Actor.current().name();
        return mayIssue()
                ? live.refresh().stream()
                        .filter(token -> token.user().equals(user))
                        .toList()
                : List.of();
    }

    /** A token would keep roles that the identity provider has taken away, so those who come from there get none. */
    public boolean mayIssue() {
        return accounts.named(Actor.current().name()).isPresent();
    }

    /** The token has whatever roles its user has when it is used. */
    public Issued issue(@Nullable String name, @Nullable Integer days) {
        int lifetime = Objects.requireNonNullElse(days, USUAL_DAYS);
        if (name == null
                || name.isBlank()
                || name.length() > LONGEST_NAME
                || name.chars().anyMatch(Character::isISOControl)
                || lifetime < 1
                || lifetime > MOST_DAYS) {
            throw LazaretException.invalid(
                    "BAD_TOKEN",
                    "A token needs a name of up to %d characters, and lasts from 1 to %d days. None was issued."
                            .formatted(LONGEST_NAME, MOST_DAYS));
        }
        if (!mayIssue()) {
            throw new LazaretException(
                    LazaretException.Kind.FORBIDDEN,
                    "NO_LOCAL_USER",
                    "Only a user under lazaret.users can have tokens. None was issued.");
        }
        if (own().size() >= MOST_PER_USER) {
            throw LazaretException.conflict(
                    "TOO_MANY_TOKENS",
                    "You have %d tokens. None was issued. Revoke one first.".formatted(MOST_PER_USER));
        }
        String user = Actor.current().name();
        String text = "lz_" + Secret.random(RANDOM_BYTES);
        Instant expiresAt = clock.instant().plus(Duration.ofDays(lifetime)).truncatedTo(ChronoUnit.SECONDS);
        ApiToken token = transactions.execute(status -> {
            ApiToken issued = stored.issue(live.digestOf(new Secret(text)), user, name.strip(), expiresAt);
            audit.record(user, "TOKEN_ISSUED", "user:" + user, "Token %d, until %s".formatted(issued.id(), expiresAt));
            return issued;
        });
        live.refresh();
        return new Issued(token.id(), token.name(), text, expiresAt);
    }

    /** One's own, or for an admin anyone's. */
    public void revoke(long id) {
        Actor actor = Actor.current();
        ApiToken token = (actor.has(Role.ADMIN) ? live.refresh() : own())
                .stream()
                        .filter(candidate -> candidate.id() == id)
                        .findFirst()
                        .orElseThrow(() -> LazaretException.notFound(
                                "UNKNOWN_TOKEN", "There is no live token %d that you could revoke.".formatted(id)));
        transactions.executeWithoutResult(status -> {
            stored.revoke(id, actor.name());
            audit.record(actor.name(), "TOKEN_REVOKED", "user:" + token.user(), "Token " + id);
        });
        live.refresh();
    }
}
