package io.lazaret.control.gate;

import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.MayOperate;
import io.lazaret.core.error.LazaretException;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.gate.Trips;
import java.util.List;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** What needs a person's eye. */
@Service
@MayBrowse
public class AlertBoard {
    private final Alerts alerts;
    private final Audit audit;

    AlertBoard(Alerts alerts, Audit audit) {
        this.alerts = alerts;
        this.audit = audit;
    }

    /** Newest first. */
    public List<Alerts.Alert> open() {
        return alerts.open();
    }

    /** The alert of a gate ends with its release, and in no other way. */
    public boolean canBeCleared(Alerts.Alert alert) {
        return !Trips.ownsAlert(alert.code());
    }

    /** It is raised again if its cause comes again. */
    @MayOperate
    @Transactional
    public void clear(long id) {
        Alerts.Alert alert = alerts.open().stream()
                .filter(open -> open.id() == id)
                .findFirst()
                .orElseThrow(() -> LazaretException.notFound("UNKNOWN_ALERT", "There is no open alert " + id + "."));
        if (!canBeCleared(alert)) {
            throw LazaretException.conflict(
                    "GATE_TRIPPED",
                    "This alert belongs to a gate that has tripped. Nothing was changed. Release the gate, with a reason.");
        }
        alerts.clear(alert.source(), alert.code());
        audit.record(Actor.current().name(), "alert.clear", "source:" + alert.source(), alert.code());
    }
}
