package io.lazaret.control.security;

import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.config.SsoProperties;
import io.lazaret.store.access.ApiToken;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Everyone who can get in, and with what. */
@Service
@MayAdminister
public class AccessList {
    public enum PasswordKind {
        NONE,
        PLAIN,
        HASHED
    }

    public record User(String name, String roles, PasswordKind password) {}

    /**
     * Users, the groups of the identity provider, and tokens.
     *
     * @param tokens those of a user who has been removed do not work, and are listed until they expire or are revoked
     */
    public record Overview(
            List<User> users, @Nullable String issuer, List<SsoProperties.Group> groups, List<ApiToken> tokens) {}

    private final Accounts accounts;
    private final LiveTokens tokens;
    private final LazaretProperties properties;

    AccessList(Accounts accounts, LiveTokens tokens, LazaretProperties properties) {
        this.accounts = accounts;
        this.tokens = tokens;
        this.properties = properties;
    }

    public Overview overview() {
        SsoProperties sso = properties.sso();
        return new Overview(
                accounts.all().stream()
                        .map(account -> new User(
                                account.actor().name(), account.actor().roleWords(), kindOf(account.password())))
                        .toList(),
                sso == null ? null : sso.issuer(),
                sso == null ? List.of() : sso.groups(),
                tokens.refresh());
    }

    private PasswordKind kindOf(Password password) {
        if (password instanceof Password.Hashed || FirstAdmin.isNeeded(properties)) {
            return PasswordKind.HASHED;
        }
        return password instanceof Password.Plain ? PasswordKind.PLAIN : PasswordKind.NONE;
    }
}
