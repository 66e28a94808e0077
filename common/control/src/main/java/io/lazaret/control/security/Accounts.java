package io.lazaret.control.security;

import io.lazaret.platform.config.UserProperties;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The configured users. There is no built-in one. */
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

    /** Throws what a start would throw about these users. */
    public static void requireSound(Map<String, UserProperties> users) {
        var unused = new Accounts(users);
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
