package io.lazaret.control.browse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.lazaret.control.gate.StatedReason;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.RawEvent;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.KeptOut;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.store.repair.Members;
import io.lazaret.store.repair.Mender;
import io.lazaret.store.reveal.Reveal;
import io.lazaret.store.reveal.RevealBook;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Seeing held records unmasked: one person asks, another grants it for a short time, and each view is audited. */
@Service
@MayBrowse
@Transactional
public class Reveals {
    public static final int USUAL_MINUTES = 15;
    public static final int MOST_MINUTES = 60;

    private static final int MOST_RECORDS = 100;
    private static final int MOST_OPEN = 20;

    /** A reveal, and what the caller may do with it. */
    public record RevealView(@JsonUnwrapped Reveal reveal, boolean mayDecide, boolean mayEnd, boolean mayView) {}

    private final RevealBook book;
    private final HeldRecords records;
    private final Payloads payloads;
    private final Members members;
    private final KeptOut keptOut;
    private final Mender mender;
    private final Audit audit;

    Reveals(
            RevealBook book,
            HeldRecords records,
            Payloads payloads,
            Members members,
            KeptOut keptOut,
            Mender mender,
            Audit audit) {
        this.book = book;
        this.records = records;
        this.payloads = payloads;
        this.members = members;
        this.keptOut = keptOut;
        this.mender = mender;
        this.audit = audit;
    }

    @Narrowed(Right.BROWSE)
    public RevealView request(@Nullable List<Long> recordIds, @Nullable String reason, @Nullable Integer minutes) {
        String stated = StatedReason.require(reason);
        int duration = Objects.requireNonNullElse(minutes, USUAL_MINUTES);
        if (recordIds == null
                || recordIds.isEmpty()
                || recordIds.size() > MOST_RECORDS
                || recordIds.stream().anyMatch(Objects::isNull)
                || duration < 1
                || duration > MOST_MINUTES) {
            throw LazaretException.invalid(
                    "BAD_REVEAL",
                    "A reveal is for 1 to %d records, and for 1 to %d minutes. Nothing was saved."
                            .formatted(MOST_RECORDS, MOST_MINUTES));
        }
        Actor actor = Actor.current();
        long[] ids = recordIds.stream()
                .mapToLong(Long::longValue)
                .distinct()
                .sorted()
                .toArray();
        List<String> sources = Arrays.stream(ids)
                .mapToObj(id -> records.get(id).cause().source())
                .distinct()
                .toList();
        actor.requireForAll(Right.BROWSE, sources);
        if (book.open().stream()
                        .filter(open -> open.requester().equals(actor.name()))
                        .count()
                >= MOST_OPEN) {
            throw LazaretException.conflict(
                    "TOO_MANY_REVEALS",
                    "You have %d reveals pending or granted. Nothing was saved. End one first.".formatted(MOST_OPEN));
        }
        return recorded(
                "REVEAL_REQUESTED",
                book.add(actor.name(), stated, ids, sources, duration).id());
    }

    /** The time runs from now. */
    @Narrowed(Right.GRANT_REVEAL)
    public RevealView grant(long id) {
        book.grant(id, deciderOf(id));
        return recorded("REVEAL_GRANTED", id);
    }

    @Narrowed(Right.GRANT_REVEAL)
    public RevealView refuse(long id) {
        book.refuse(id, deciderOf(id));
        return recorded("REVEAL_REFUSED", id);
    }

    /** Withdraws a request, or ends a grant early. */
    @Narrowed(Right.BROWSE)
    public RevealView end(long id) {
        requireVisible(book.lock(id)).requireOpen();
        book.end(id, Actor.current().name());
        return recorded("REVEAL_ENDED", id);
    }

    /** The audit entry is committed before the caller has the values. */
    @Narrowed(Right.BROWSE)
    public Revealed view(long id, long recordId) {
        Actor actor = Actor.current();
        Reveal reveal = book.get(id);
        if (!reveal.shows(recordId, actor.name())) {
            throw new LazaretException(
                    LazaretException.Kind.FORBIDDEN,
                    "NOT_REVEALED",
                    "Reveal %d does not show you record %d: it is not yours, not for that record, not granted, or over. Ask for a new one."
                            .formatted(id, recordId));
        }
        HeldRecord record = records.get(recordId);
        actor.require(Right.BROWSE, record.cause().source());
        audit.record(
                actor.name(),
                "RECORD_REVEALED",
                "record:" + recordId,
                "Under reveal %d, which %s granted".formatted(id, reveal.decidedBy()));
        return new Revealed(
                recordId, reveal.endsAt(), payloadOf(payloads.message(record)), repairOf(record), keptOut.of(record));
    }

    @Narrowed(Right.BROWSE)
    public RevealView get(long id) {
        return viewOf(requireVisible(book.get(id)));
    }

    /** One's own, and those that one could decide on. Newest first. */
    @Narrowed(Right.BROWSE)
    public Page<RevealView> list(Page.Request request) {
        return request.fetchNewest(book::newest, Reveals::isVisible, Reveal::id).map(Reveals::viewOf);
    }

    /** The caller's own that are pending or granted, and name this record. */
    @Narrowed(Right.BROWSE)
    public List<Reveal> ownOf(long recordId) {
        String name = Actor.current().name();
        return book.open().stream()
                .filter(reveal ->
                        reveal.requester().equals(name) && reveal.recordIds().contains(recordId))
                .toList();
    }

    /** How many wait for a decision that the caller could make. */
    @Narrowed(Right.BROWSE)
    public long toDecide() {
        return book.open().stream()
                .map(Reveals::viewOf)
                .filter(RevealView::mayDecide)
                .count();
    }

    private JsonNode payloadOf(Message message) {
        JsonNode document = mender.document(message);
        if (document != null) {
            return document;
        }
        return message instanceof RawEvent raw
                ? StringNode.valueOf(new String(raw.bytes(), UTF_8))
                : NullNode.getInstance();
    }

    private @Nullable JsonNode repairOf(HeldRecord record) {
        Long repairId = record.repairId();
        Supplier<ObjectNode> output = repairId == null
                ? null
                : members.outputs(repairId, new long[] {record.id()}).get(record.id());
        return output == null ? null : output.get();
    }

    private String deciderOf(long id) {
        Actor actor = Actor.current();
        Reveal reveal = book.lock(id);
        actor.requireForAll(Right.GRANT_REVEAL, reveal.sources());
        reveal.requireDecidableBy(actor.name());
        return actor.name();
    }

    private RevealView recorded(String action, long id) {
        Reveal reveal = book.get(id);
        audit.record(
                Actor.current().name(),
                action,
                reveal.subject(),
                "For %s, %d minutes, records %s".formatted(reveal.requester(), reveal.minutes(), reveal.recordIds()));
        return viewOf(reveal);
    }

    private static Reveal requireVisible(Reveal reveal) {
        if (!isVisible(reveal)) {
            throw new AccessDeniedException("The reveal is someone else's.");
        }
        return reveal;
    }

    private static boolean isVisible(Reveal reveal) {
        Actor actor = Actor.current();
        return reveal.requester().equals(actor.name()) || actor.mayForAll(Right.GRANT_REVEAL, reveal.sources());
    }

    private static RevealView viewOf(Reveal reveal) {
        boolean own = reveal.requester().equals(Actor.current().name());
        boolean pending = reveal.status() == Reveal.Status.PENDING;
        boolean granted = reveal.status() == Reveal.Status.GRANTED;
        return new RevealView(reveal, pending && !own && isVisible(reveal), pending ? own : granted, granted && own);
    }
}
