package io.lazaret.control.security;

import io.lazaret.platform.crypto.KeyedHash;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.access.ApiToken;
import io.lazaret.store.access.ApiTokens;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.stereotype.Component;

/**
 * The tokens that work. Each process keeps them in memory and reads them again every two seconds, so a call costs no
 * query, and metrics can be scraped while the store is away.
 */
@Component
class LiveTokens implements InitializingBean, DisposableBean {
    private static final Duration REFRESH = Duration.ofSeconds(2);
    private static final Duration USE_PRECISION = Duration.ofMinutes(1);

    private final Accounts accounts;
    private final ApiTokens stored;
    private final KeyedHash digests;
    private final Clock clock;
    private final Set<String> configured = new HashSet<>();
    private final Set<Long> used = ConcurrentHashMap.newKeySet();
    private volatile Map<String, ApiToken> byDigest = Map.of();
    private @Nullable Worker worker;

    LiveTokens(Accounts accounts, ApiTokens stored, Keyring keyring, Clock clock) {
        this.accounts = accounts;
        this.stored = stored;
        this.digests = keyring.hash("api token 1");
        this.clock = clock;
    }

    @Override
    public void afterPropertiesSet() {
        for (Account account : accounts.all()) {
            for (Secret token : account.tokens()) {
                configured.add(digestOf(token));
                stored.addConfigured(digestOf(token), account.actor().name());
            }
        }
        refresh();
        worker = Worker.start("tokens", self -> {
            if (self.sleep(REFRESH)) {
                refresh();
            }
        });
    }

    String digestOf(Secret token) {
        return token.keyedDigest(digests);
    }

    Optional<Actor> holderOf(Secret offered) {
        ApiToken token = byDigest.get(digestOf(offered));
        Instant now = clock.instant();
        if (token == null || token.hasExpired(now)) {
            return Optional.empty();
        }
        if (token.lastUsedAt() == null || token.lastUsedAt().plus(USE_PRECISION).isBefore(now)) {
            used.add(token.id());
        }
        return token.configured()
                ? accounts.holderOf(offered)
                : accounts.named(token.user()).map(Account::actor);
    }

    /** As the store has them just now. */
    synchronized List<ApiToken> refresh() {
        List<Long> noted = List.copyOf(used);
        stored.noteUse(noted);
        noted.forEach(used::remove);
        List<ApiToken> live = stored.live().stream()
                .filter(token -> !token.configured() || configured.contains(token.digest()))
                .toList();
        byDigest = live.stream().collect(Collectors.toMap(ApiToken::digest, token -> token));
        return live;
    }

    @Override
    public void destroy() {
        if (worker != null) {
            worker.close();
        }
    }
}
