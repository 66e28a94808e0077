package io.lazaret.control.erasure;

import io.lazaret.control.browse.Page;
import io.lazaret.control.gate.StatedReason;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayAdminister;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Row;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.erasure.Erasure;
import io.lazaret.store.erasure.ErasureBook;
import io.lazaret.store.erasure.ErasureMarks;
import io.lazaret.store.erasure.ErasureOrders;
import io.lazaret.store.erasure.LegalHolds;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Requesting and deciding erasures. The replay worker and the sinks do the work. */
@Service
@MayAdminister
@Transactional
public class Erasures {
    /** A shorter value may be in a reason by chance, as a case's number is. */
    private static final int TELLING_LENGTH = 6;

    private final LazaretProperties properties;
    private final Criteria criteria;
    private final ErasureBook book;
    private final ErasureMarks marks;
    private final ErasureOrders orders;
    private final LegalHolds holds;
    private final Alerts alerts;
    private final Audit audit;

    Erasures(
            LazaretProperties properties,
            Criteria criteria,
            ErasureBook book,
            ErasureMarks marks,
            ErasureOrders orders,
            LegalHolds holds,
            Alerts alerts,
            Audit audit) {
        this.properties = properties;
        this.criteria = criteria;
        this.book = book;
        this.marks = marks;
        this.orders = orders;
        this.holds = holds;
        this.alerts = alerts;
        this.audit = audit;
    }

    /** Starts a preview, which removes nothing. */
    public Erasure request(ErasureRequest request) {
        Criteria.Checked checked = criteria.check(request);
        String reason = StatedReason.require(request.reason());
        if (checked.values().stream().anyMatch(value -> value.length() >= TELLING_LENGTH && reason.contains(value))) {
            throw LazaretException.invalid(
                    "REASON_NAMES_VALUE",
                    "The reason is kept for good, so it must not repeat what is to be erased. Nothing was requested. Name the case instead.");
        }
        String actor = Actor.current().name();
        Erasure erasure = book.open(
                checked.source(),
                checked.kind(),
                checked.criterion(),
                digest(checked.source(), checked.values()),
                reason,
                actor);
        audit.record(
                actor,
                "ERASURE_REQUESTED",
                erasure.subject(),
                "By %s in %s; digest %s: %s".formatted(erasure.kind(), erasure.source(), erasure.digest(), reason));
        return erasure;
    }

    /**
     * Cannot be undone.
     *
     * @param values what was asked for, given again. Nothing shows it, so this is how a second person checks it.
     */
    public Erasure approve(long id, @Nullable List<String> values) {
        String approver = Actor.current().name();
        Erasure erasure = book.lock(id);
        if (!mayApprove(erasure)) {
            throw erasure.status() == Erasure.State.PENDING_APPROVAL
                    ? new LazaretException(
                            LazaretException.Kind.FORBIDDEN,
                            "OWN_ERASURE",
                            "You requested erasure %d, so another admin must approve it. Nothing was erased."
                                    .formatted(id))
                    : movedOn(erasure, "approved");
        }
        if (values == null || !digest(erasure.source(), values).equals(erasure.digest())) {
            throw LazaretException.conflict(
                    "OTHER_VALUE",
                    "That is not the value that erasure %d was requested for. Nothing was erased. Check it against the case, and reject the request if it is wrong."
                            .formatted(id));
        }
        holds.on(erasure.source()).ifPresent(hold -> {
            throw LazaretException.conflict(
                    "LEGAL_HOLD",
                    "%s is under legal hold %d, so nothing was erased. Approve the erasure once the hold is released."
                            .formatted(erasure.source(), hold.id()));
        });
        marks.add(
                id,
                erasure.source(),
                marks.marksFor(
                        erasure.source(),
                        book.criterion(id).orElseThrow().rows(),
                        erasure.kind() == Erasure.Kind.SUBJECT));
        book.approve(id, approver);
        String alone = approver.equals(erasure.requestedBy())
                ? "; approved by its requester, because lazaret.repairs.second-approver is off"
                : "";
        audit.record(approver, "ERASURE_APPROVED", erasure.subject(), "digest " + erasure.digest() + alone);
        return book.get(id);
    }

    /** Also how a requester withdraws. */
    public Erasure reject(long id) {
        String actor = Actor.current().name();
        Erasure erasure = book.lock(id);
        if (!erasure.mayBeRejected()) {
            throw movedOn(erasure, "rejected");
        }
        book.reject(id, actor);
        audit.record(actor, "ERASURE_REJECTED", erasure.subject(), "");
        return book.get(id);
    }

    public Erasure resume(long id) {
        Erasure erasure = book.lock(id);
        if (erasure.status() != Erasure.State.STOPPED) {
            throw movedOn(erasure, "resumed");
        }
        orders.renew(id);
        book.move(id, erasure.decidedBy() == null ? Erasure.State.PREVIEWING : Erasure.State.ERASING, null);
        alerts.clear(erasure.source(), "ERASURE_STOPPED:" + id);
        audit.record(Actor.current().name(), "ERASURE_RESUMED", erasure.subject(), "");
        return book.get(id);
    }

    @MayBrowse
    public Erasure get(long id) {
        return book.get(id);
    }

    /** Newest first. */
    @MayBrowse
    public Page<Erasure> list(Page.Request request) {
        return request.fetch(limit -> book.newest(request.before(), limit), Erasure::id);
    }

    @MayBrowse
    public SortedSet<String> sources() {
        return criteria.sources();
    }

    /** Whether it waits for an approval that this person, as an admin, could give. */
    @MayBrowse
    public boolean mayApprove(Erasure erasure) {
        return erasure.status() == Erasure.State.PENDING_APPROVAL
                && !(properties.repairs().secondApprover()
                        && Actor.current().name().equals(erasure.requestedBy()));
    }

    private String digest(String source, List<String> values) {
        return marks.hashIn(source)
                .apply("request "
                        + new Row(Collections.nCopies(values.size(), ""), values.toArray(String[]::new)).text())
                .toString();
    }

    private static LazaretException movedOn(Erasure erasure, String verb) {
        return LazaretException.conflict(
                "ERASURE_STATE",
                "Erasure %d is %s, so it cannot be %s. Nothing was changed."
                        .formatted(erasure.id(), erasure.status(), verb));
    }
}
