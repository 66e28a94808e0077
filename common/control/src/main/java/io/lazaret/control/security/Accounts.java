package io.lazaret.control.security;

import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.config.UserProperties;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The configured users. Where nobody is configured, there is the {@link FirstAdmin} alone. */
public final class Accounts {
    private final Map<String, Account> byName = new TreeMap<>();

    Accounts(Map<String, UserProperties> users) {
        users.forEach((name, settings) -> {
            Account account = Account.of(name, settings);
            for (Secret token : account.tokens()) {
                holderOf(token).ifPresent(other -> {
                    throw Account.refusal(
                            name,
                            "shares a token with %s, so their acts could not be told apart. Give each a token of their own."
                                    .formatted(other.name()));
                });
            }
            byName.put(name, account);
        });
    }

    static Accounts of(LazaretProperties properties) {
        var accounts = new Accounts(properties.users());
        if (FirstAdmin.isNeeded(properties)) {
            accounts.byName.put(
                    FirstAdmin.NAME,
                    new Account(new Actor(FirstAdmin.NAME, Set.of(Role.ADMIN)), new Password.None(), List.of()));
        }
        return accounts;
    }

    /** Throws what a start would throw about the users and the groups. */
    public static void requireSound(LazaretProperties properties) {
        var unused = of(properties);
        SsoSignIn.requireSound(properties.sso());
    }

    Collection<Account> all() {
        return byName.values();
    }

    Optional<Account> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Compares with every token, so the time taken says nothing about which came close. */
    Optional<Actor> holderOf(Secret offered) {
        Actor holder = null;
        for (Account account : byName.values()) {
            for (Secret token : account.tokens()) {
                if (token.matches(offered)) {
                    holder = account.actor();
                }
            }
        }
        return Optional.ofNullable(holder);
    }

    boolean anyHasPassword() {
        return byName.values().stream().anyMatch(account -> !(account.password() instanceof Password.None));
    }
}
