package io.lazaret.control.security;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.UserProperties;
import io.lazaret.store.audit.Audit;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One entry of {@code lazaret.users}, found sound. */
record Account(Actor actor, Password password, List<Secret> tokens) {
    private static final int SHORTEST_TOKEN = 32;
    private static final int FEWEST_DISTINCT_IN_TOKEN = 8;
    private static final int SHORTEST_PASSWORD = 8;
    private static final String BCRYPT = "{bcrypt}";
    private static final Pattern BCRYPT_HASH =
            Pattern.compile("\\$2[aby]\\$(0[4-9]|[12]\\d|3[01])\\$[./A-Za-z0-9]{53}");
    private static final Pattern OTHER_SCHEME = Pattern.compile("\\{[\\w@-]+}.*");
    private static final Pattern UNSET_VARIABLE = Pattern.compile("\\$\\{[\\w.-]+}");

    static Account of(String name, UserProperties settings) {
        if (name.equals(Audit.SYSTEM)) {
            throw refusal(name, "has the name under which Lazaret audits its own acts. Choose another.");
        }
        if (settings.roles().isEmpty()) {
            throw refusal(name, "has no role. Add roles: with support, approver, operator or admin.");
        }
        if (settings.password() == null && settings.tokens().isEmpty()) {
            throw refusal(name, "has no way to sign in. Add password: for the pages, or tokens: for the API.");
        }
        return new Account(
                actor(name, settings.roles()),
                password(name, settings.password()),
                settings.tokens().stream().map(token -> token(name, token)).toList());
    }

    private static Actor actor(String name, List<String> roles) {
        try {
            return Actor.of(name, roles);
        } catch (IllegalArgumentException e) {
            throw refusal(name, String.valueOf(e.getMessage()));
        }
    }

    private static Password password(String name, @Nullable String text) {
        if (text == null) {
            return new Password.None();
        }
        requireResolved(name, text);
        if (text.startsWith(BCRYPT)) {
            String hash = text.substring(BCRYPT.length());
            if (!BCRYPT_HASH.matcher(hash).matches()) {
                throw refusal(
                        name, "has a {bcrypt} password that is not a bcrypt hash. Paste all 60 characters of it.");
            }
            return new Password.Hashed(hash);
        }
        // Taken as plain text, a hash would itself be the password.
        if (OTHER_SCHEME.matcher(text).matches() || BCRYPT_HASH.matcher(text).matches()) {
            throw refusal(
                    name,
                    "has a password that looks hashed. Write a hash as {bcrypt}$2b$...; no other scheme is read.");
        }
        if (text.length() < SHORTEST_PASSWORD) {
            throw refusal(
                    name, "has a password of under %d characters. Choose a longer one.".formatted(SHORTEST_PASSWORD));
        }
        return new Password.Plain(new Secret(text));
    }

    private static Secret token(String name, String text) {
        requireResolved(name, text);
        if (text.length() < SHORTEST_TOKEN || text.chars().distinct().count() < FEWEST_DISTINCT_IN_TOKEN) {
            throw refusal(
                    name,
                    "has a token that could be guessed. Use %d or more random characters: openssl rand -hex 24"
                            .formatted(SHORTEST_TOKEN));
        }
        return new Secret(text);
    }

    /** Spring leaves the placeholder of an unset variable as it stands, which would make it the secret. */
    private static void requireResolved(String name, String text) {
        if (UNSET_VARIABLE.matcher(text).find()) {
            throw refusal(name, "takes a secret from an environment variable that is not set. Set it.");
        }
    }

    static LazaretException refusal(String name, String fault) {
        return LazaretException.invalid("INVALID_USER", "lazaret.users.%s %s".formatted(name, fault));
    }
}
