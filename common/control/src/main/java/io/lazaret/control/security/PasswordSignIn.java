package io.lazaret.control.security;

import io.lazaret.store.audit.Audit;
import java.time.Clock;
import java.util.Optional;
import org.springframework.dao.DataAccessException;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.AuthenticationServiceException;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.LockedException;
import org.springframework.security.core.Authentication;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/** Checks a name and password from the sign-in form: throttled, and audited whichever way it ends. */
@Component
public class PasswordSignIn implements AuthenticationManager {
    /** Unknown names are throttled like known ones, in this many shared slots, which bounds the memory they take. */
    private static final int SLOTS_FOR_UNKNOWN_NAMES = 64;

    private final SignInThrottle throttle = new SignInThrottle();
    private final Accounts accounts;
    private final FirstAdmin firstAdmin;
    private final Audit audit;
    private final Clock clock;

    PasswordSignIn(Accounts accounts, FirstAdmin firstAdmin, Audit audit, Clock clock) {
        this.firstAdmin = firstAdmin;
        this.accounts = accounts;
        this.audit = audit;
        this.clock = clock;
    }

    /** Whether anybody could sign in at all. */
    public boolean isPossible() {
        return accounts.anyHasPassword() || firstAdmin.exists();
    }

    @Override
    public Authentication authenticate(Authentication attempt) {
        try {
            return check(attempt.getName(), String.valueOf(attempt.getCredentials()))
                    .authentication();
        } catch (DataAccessException | TransactionException e) {
            throw new AuthenticationServiceException("The sign-in could not be audited.", e);
        }
    }

    private Actor check(String name, String offered) {
        Optional<Account> account = accounts.named(name);
        String slot = account.isPresent() ? name : "?" + Math.floorMod(name.hashCode(), SLOTS_FOR_UNKNOWN_NAMES);
        if (!throttle.admit(slot, clock.instant())) {
            throw new LockedException("Too many wrong passwords.");
        }
        Password password = account.map(Account::password).orElseGet(Password.None::new);
        boolean isFirstAdmin = account.isPresent() && firstAdmin.exists();
        if (!(isFirstAdmin ? firstAdmin.accepts(offered) : password.accepts(offered))) {
            // An unknown name is left out: it is often a password typed into the wrong box.
            record(Audit.SYSTEM, "SIGN_IN_REFUSED", account.isPresent() ? name : "?");
            throw new BadCredentialsException("Wrong name or password.");
        }
        throttle.forget(slot);
        record(name, "SIGNED_IN", name);
        return account.orElseThrow().actor();
    }

    private void record(String actor, String action, String user) {
        audit.record(actor, action, "user:" + user, "");
    }
}
