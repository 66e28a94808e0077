package io.lazaret.control.erasure;

import io.lazaret.control.gate.StatedReason;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayAdminister;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.erasure.LegalHolds;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** How long things are kept, and the legal holds that keep them longer. */
@Service
@MayAdminister
@Transactional
public class Preservation {
    /** The archive's period is also that of the files sent to streams. The topics' is that with which they are made. */
    public record Overview(
            long settledRecordsSeconds,
            long archiveSeconds,
            long topicsSeconds,
            List<LegalHolds.LegalHold> legalHolds) {}

    private final LazaretProperties properties;
    private final Criteria criteria;
    private final LegalHolds holds;
    private final Audit audit;

    Preservation(LazaretProperties properties, Criteria criteria, LegalHolds holds, Audit audit) {
        this.properties = properties;
        this.criteria = criteria;
        this.holds = holds;
        this.audit = audit;
    }

    @MayBrowse
    public Overview overview() {
        return new Overview(
                properties.retention().settledRecords(properties.archive()).toSeconds(),
                properties.archive().retention().toSeconds(),
                properties.topics().retention().toSeconds(),
                holds.inForce());
    }

    public LegalHolds.LegalHold place(@Nullable String source, @Nullable String reason) {
        String actor = Actor.current().name();
        LegalHolds.LegalHold hold = holds.place(criteria.everKnown(source), StatedReason.require(reason), actor);
        audit.record(
                actor,
                "LEGAL_HOLD_PLACED",
                "source:" + hold.source(),
                "Hold %d: %s".formatted(hold.id(), hold.reason()));
        return hold;
    }

    public LegalHolds.LegalHold release(long id, @Nullable String reason) {
        String actor = Actor.current().name();
        String stated = StatedReason.require(reason);
        LegalHolds.LegalHold hold = holds.release(id, actor)
                .orElseThrow(() ->
                        LazaretException.notFound("UNKNOWN_LEGAL_HOLD", "No legal hold %d is in force.".formatted(id)));
        audit.record(actor, "LEGAL_HOLD_RELEASED", "source:" + hold.source(), "Hold %d: %s".formatted(id, stated));
        return hold;
    }
}
