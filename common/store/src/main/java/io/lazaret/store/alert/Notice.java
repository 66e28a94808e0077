package io.lazaret.store.alert;

import java.time.Instant;

/**
 * One change to an alert, on its way to the webhook.
 *
 * @param id the same on every attempt
 * @param attempts this one included
 */
public record Notice(long id, long alertId, Event event, Instant createdAt, int attempts) {
    public enum Event {
        RAISED,
        ACKNOWLEDGED,
        CLEARED
    }
}
