package io.lazaret.platform.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * When a state becomes an alert, and where alerts are sent.
 *
 * @param webhook the URL that every alert is posted to; empty for none
 * @param webhookToken sent to it as a bearer token
 * @param blockedAfter how long something may be out of reach, or a service absent
 * @param staleAfter how far a target may be behind its source
 * @param heldAfter how long a record may stay open in quarantine
 * @param checkEvery the time between two looks at the state, which also renew the gauges
 */
public record AlertProperties(
        @DefaultValue("") String webhook,
        @DefaultValue("") String webhookToken,
        @DefaultValue("2m") Duration blockedAfter,
        @DefaultValue("5m") Duration staleAfter,
        @DefaultValue("3d") Duration heldAfter,
        @DefaultValue("10s") Duration checkEvery) {
    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Duration LONGEST = Duration.ofDays(3660);

    /** A look renews a lease of 20 seconds. */
    private static final Duration LONGEST_BETWEEN_CHECKS = Duration.ofSeconds(10);

    public AlertProperties {
        if (!webhook.isEmpty() && !isWebAddress(webhook)) {
            throw new IllegalArgumentException(
                    "lazaret.alerts.webhook must look like https://host/path, with no user or password before the host. Give a token as webhook-token.");
        }
        if (!webhookToken.matches("[!-~]*")) {
            throw new IllegalArgumentException("lazaret.alerts.webhook-token must be ASCII without spaces.");
        }
        if (!Stream.of(blockedAfter, staleAfter, heldAfter).allMatch(time -> isWithin(time, LONGEST))) {
            throw new IllegalArgumentException(
                    "blocked-after, stale-after and held-after under lazaret.alerts must be from 1s to 3660d, such as 5m.");
        }
        if (!isWithin(checkEvery, LONGEST_BETWEEN_CHECKS)) {
            throw new IllegalArgumentException("lazaret.alerts.check-every must be from 1s to 10s.");
        }
    }

    public boolean hasWebhook() {
        return !webhook.isEmpty();
    }

    private static boolean isWithin(Duration time, Duration longest) {
        return time.compareTo(SHORTEST) >= 0 && time.compareTo(longest) <= 0;
    }

    private static boolean isWebAddress(String text) {
        try {
            var address = new URI(text);
            return text.matches("https?://.*") && address.getHost() != null && address.getUserInfo() == null;
        } catch (URISyntaxException e) {
            // Its message would quote the URL, which is often a secret.
            return false;
        }
    }
}
