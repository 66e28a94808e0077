package io.lazaret.store.repair;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.patch.Documents;
import io.lazaret.core.patch.Remedy;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.store.audit.Audit;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A remedy for a frozen set of records. It is decided once, for exactly the digest that was previewed, and what it
 * does never changes while it has a record.
 *
 * <pre>
 * PENDING → APPROVED or REJECTED        PENDING, APPROVED → WITHDRAWN
 * </pre>
 */
@Entity
public class Repair {
    public enum State {
        PENDING,
        APPROVED,
        REJECTED,
        /** It mends nothing more. What it has mended stays so. */
        WITHDRAWN
    }

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private long id;

    private String digest;

    @Enumerated(EnumType.STRING)
    private Remedy.Action action;

    @Enumerated(EnumType.STRING)
    private State status;

    private int[] groupIds;
    private byte[] sealedRemedy;
    private byte[] sealedReason;
    private String author;
    private Instant proposedAt;
    private int willPass;
    private int stillFail;
    private int superseded;
    private int skipped;
    private @Nullable Instant standingUntil;
    private @Nullable String decidedBy;
    private @Nullable Instant decidedAt;
    private byte @Nullable [] sealedComment;
    private @Nullable String withdrawnBy;
    private @Nullable Instant withdrawnAt;
    private boolean forgotten;

    /** What is proposed, and why. */
    public record Terms(
            Remedy remedy, String reason, @Nullable Instant standingUntil) {}

    @SuppressWarnings("NullAway.Init") // JPA fills the fields.
    protected Repair() {}

    public Repair(
            Terms terms,
            String digest,
            Set<Integer> groupIds,
            Preview preview,
            String author,
            Instant at,
            Keyring keyring) {
        this.digest = digest;
        this.action = terms.remedy().action();
        this.status = State.PENDING;
        this.groupIds = groupIds.stream().mapToInt(Integer::intValue).sorted().toArray();
        this.sealedRemedy = keyring.seal(Documents.write(terms.remedy()), identity("remedy", digest));
        this.sealedReason = keyring.seal(terms.reason().getBytes(UTF_8), identity("reason", digest));
        this.standingUntil = terms.standingUntil();
        this.author = author;
        this.proposedAt = at;
        this.willPass = preview.willPass();
        this.stillFail = preview.stillFail();
        this.superseded = preview.superseded();
        this.skipped = preview.skipped();
    }

    public void approve(String approver, String previewedDigest, boolean secondPersonRequired, Instant at) {
        if (secondPersonRequired && approver.equals(author)) {
            throw new LazaretException(
                    LazaretException.Kind.FORBIDDEN,
                    "OWN_REPAIR",
                    "You proposed repair %d, so another approver must approve it. Nothing was changed.".formatted(id));
        }
        requirePending("approved");
        if (!digest.equals(previewedDigest)) {
            throw LazaretException.conflict(
                    "STALE_REPAIR",
                    "The digest is not that of repair %d, so you have seen something else. Nothing was approved. Open the repair and review it."
                            .formatted(id));
        }
        decide(State.APPROVED, approver, at);
    }

    public void reject(String approver, String comment, Instant at, Keyring keyring) {
        requirePending("rejected");
        sealedComment = keyring.seal(comment.getBytes(UTF_8), identity("comment", digest));
        decide(State.REJECTED, approver, at);
    }

    public void withdraw(String actor, Instant at) {
        if (!mayBeWithdrawn()) {
            throw decided("withdrawn");
        }
        status = State.WITHDRAWN;
        withdrawnBy = actor;
        withdrawnAt = at;
    }

    /** Gives up all that people typed, once its records are gone. Who did what, and the digest, remain. */
    void forget(Instant at, Keyring keyring) {
        if (forgotten) {
            return;
        }
        if (status == State.PENDING) {
            withdraw(Audit.SYSTEM, at);
        }
        forgotten = true;
        sealedRemedy = keyring.seal(
                Documents.write(new Remedy(Remedy.Action.RETRY, null, Map.of(), null, Map.of())),
                identity("remedy", digest));
        sealedReason = keyring.seal(
                "Its reason and its values went with its records, which were erased or have expired.".getBytes(UTF_8),
                identity("reason", digest));
        sealedComment = null;
    }

    /** An approved drop is final. */
    public boolean mayBeWithdrawn() {
        return status == State.PENDING || (status == State.APPROVED && action != Remedy.Action.DROP);
    }

    /** Whether it mends later records of its cause just now. */
    public boolean isStanding(Instant now) {
        return status == State.APPROVED && standingUntil != null && standingUntil.isAfter(now);
    }

    private void requirePending(String verb) {
        if (status != State.PENDING) {
            throw decided(verb);
        }
    }

    private LazaretException decided(String verb) {
        return LazaretException.conflict(
                "REPAIR_DECIDED",
                "Repair %d cannot be %s, because %s has %s it. Nothing was changed."
                        .formatted(
                                id,
                                verb,
                                withdrawnBy != null ? withdrawnBy : decidedBy,
                                status.name().toLowerCase(Locale.ROOT)));
    }

    private void decide(State decision, String approver, Instant at) {
        status = decision;
        decidedBy = approver;
        decidedAt = at;
    }

    public Remedy remedy(Keyring keyring) {
        return Documents.read(keyring.open(sealedRemedy, identity("remedy", digest)), Remedy.class);
    }

    public String reason(Keyring keyring) {
        return new String(keyring.open(sealedReason, identity("reason", digest)), UTF_8);
    }

    public @Nullable String comment(Keyring keyring) {
        return sealedComment == null
                ? null
                : new String(keyring.open(sealedComment, identity("comment", digest)), UTF_8);
    }

    private static String identity(String part, String digest) {
        return "repair-" + part + "/1/" + digest;
    }

    /** Its name in the audit trail. */
    public String subject() {
        return "repair:" + id;
    }

    public long id() {
        return id;
    }

    public String digest() {
        return digest;
    }

    public Remedy.Action action() {
        return action;
    }

    public State status() {
        return status;
    }

    public List<Integer> groupIds() {
        return Arrays.stream(groupIds).boxed().toList();
    }

    public Preview preview() {
        return new Preview(willPass, stillFail, superseded, skipped);
    }

    public String author() {
        return author;
    }

    public Instant proposedAt() {
        return proposedAt;
    }

    public @Nullable Instant standingUntil() {
        return standingUntil;
    }

    public @Nullable String decidedBy() {
        return decidedBy;
    }

    public @Nullable Instant decidedAt() {
        return decidedAt;
    }

    public @Nullable String withdrawnBy() {
        return withdrawnBy;
    }

    public @Nullable Instant withdrawnAt() {
        return withdrawnAt;
    }
}
