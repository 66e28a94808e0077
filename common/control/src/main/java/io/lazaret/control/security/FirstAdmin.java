package io.lazaret.control.security;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.access.FirstAdminLogin;
import io.lazaret.store.audit.Audit;
import java.util.Optional;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/**
 * The way into an installation that has no users. Each start offers a password that works once, until this admin has
 * chosen their own. They are gone as soon as a user or single sign-on is configured.
 */
@Service
public class FirstAdmin {
    public static final String NAME = "admin";

    private static final int RANDOM_BYTES = 12;

    private final boolean needed;
    private final FirstAdminLogin login;
    private final Audit audit;

    FirstAdmin(LazaretProperties properties, FirstAdminLogin login, Audit audit) {
        this.needed = isNeeded(properties);
        this.login = login;
        this.audit = audit;
    }

    static boolean isNeeded(LazaretProperties properties) {
        return properties.users().isEmpty() && properties.sso() == null;
    }

    public boolean exists() {
        return needed;
    }

    /** A new one-time password, which takes the place of the last. */
    public Optional<String> offer() {
        String password = Secret.random(RANDOM_BYTES);
        return needed && login.offer(NewPassword.hash(password)) ? Optional.of(password) : Optional.empty();
    }

    boolean accepts(String offered) {
        Optional<String> hash = login.hash();
        return hash.<Password>map(Password.Hashed::new)
                        .orElseGet(Password.None::new)
                        .accepts(offered)
                && login.use(hash.orElseThrow());
    }

    public boolean mustChoosePassword() {
        return needed && login.awaitsChoice();
    }

    @MayAdminister
    @Transactional
    public void choosePassword(String password) {
        if (!needed || !login.choose(NewPassword.hash(password))) {
            throw LazaretException.conflict(
                    "PASSWORD_CHOSEN",
                    "There is no password to choose. Passwords are changed under lazaret.users in the configuration file.");
        }
        audit.record(NAME, "PASSWORD_CHOSEN", "user:" + NAME, "");
    }
}
