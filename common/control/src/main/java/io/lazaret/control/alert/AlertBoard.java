package io.lazaret.control.alert;

import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.MayOperate;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.alert.Alert;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.alert.Notices;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.gate.Trips;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** What needs a person's eye. */
@Service
@MayBrowse
public class AlertBoard {
    private static final String TEST_SOURCE = "alerts";
    private static final String TEST_ALERT = "WEBHOOK_TEST";

    /** Whether there is a webhook, how many notices wait for it, and why. */
    public record Delivery(
            boolean configured, long waiting, @Nullable String failure) {}

    private final Alerts alerts;
    private final Notices notices;
    private final Audit audit;
    private final boolean hasWebhook;

    AlertBoard(Alerts alerts, Notices notices, Audit audit, LazaretProperties properties) {
        this.alerts = alerts;
        this.notices = notices;
        this.audit = audit;
        this.hasWebhook = properties.alerts().hasWebhook();
    }

    /** Newest first. */
    @Narrowed(Right.BROWSE)
    public List<Alert> open() {
        return visible(alerts.open());
    }

    /** The last hundred to end. */
    @Narrowed(Right.BROWSE)
    public List<Alert> cleared() {
        return visible(alerts.cleared());
    }

    @Narrowed(Right.BROWSE)
    public Delivery delivery() {
        Notices.Backlog backlog = notices.backlog();
        return new Delivery(hasWebhook, backlog.waiting(), backlog.failure());
    }

    /** The alert of a gate ends with its release, and in no other way. */
    @Narrowed(Right.BROWSE)
    public boolean canBeCleared(Alert alert) {
        return !Trips.ownsAlert(alert.code());
    }

    /** Says that the caller is dealing with it. It stays open. The first to say so stands. */
    @Narrowed(Right.OPERATE)
    @Transactional
    public Alert acknowledge(long id) {
        Alert alert = requireOpen(id);
        if (alerts.acknowledge(id, Actor.current().name())) {
            audit.record(Actor.current().name(), "ALERT_ACKNOWLEDGED", "source:" + alert.source(), alert.code());
        }
        return requireOpen(id);
    }

    /** It is raised again if its cause comes again. */
    @Narrowed(Right.OPERATE)
    @Transactional
    public void clear(long id) {
        Alert alert = requireOpen(id);
        if (!canBeCleared(alert)) {
            throw LazaretException.conflict(
                    "GATE_TRIPPED",
                    "This alert belongs to a gate that has tripped. Nothing was changed. Release the gate, with a reason.");
        }
        alerts.clear(alert.source(), alert.code());
        audit.record(Actor.current().name(), "ALERT_CLEARED", "source:" + alert.source(), alert.code());
    }

    /** Raises an alert and clears it at once, so that the webhook hears of both. */
    @MayOperate
    @Transactional
    public Delivery test() {
        if (!hasWebhook) {
            throw LazaretException.conflict(
                    "NO_WEBHOOK", "There is no webhook to test. Set lazaret.alerts.webhook, and restart.");
        }
        alerts.raise(TEST_SOURCE, TEST_ALERT, Actor.current().name() + " is testing the webhook. Nothing is wrong.");
        alerts.clear(TEST_SOURCE, TEST_ALERT);
        return delivery();
    }

    private static List<Alert> visible(List<Alert> all) {
        return all.stream()
                .filter(alert -> Actor.current().may(Right.BROWSE, alert.source()))
                .toList();
    }

    private Alert requireOpen(long id) {
        Alert open = alerts.find(id)
                .filter(alert -> alert.clearedAt() == null)
                .orElseThrow(() -> LazaretException.notFound("UNKNOWN_ALERT", "There is no open alert " + id + "."));
        Actor.current().require(Right.OPERATE, open.source());
        return open;
    }
}
