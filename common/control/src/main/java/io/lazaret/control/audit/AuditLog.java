package io.lazaret.control.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.control.browse.Page;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayAdminister;
import io.lazaret.platform.blob.Blobs;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.audit.AuditFilter;
import io.lazaret.store.audit.AuditTrail;
import io.lazaret.store.audit.Verification;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Reading, exporting and verifying the audit trail. */
@Service
@MayAdminister
public class AuditLog {
    private final AuditTrail trail;
    private final Audit audit;

    AuditLog(AuditTrail trail, Audit audit) {
        this.trail = trail;
        this.audit = audit;
    }

    /** Newest first. */
    public Page<Audit.Entry> list(AuditFilter filter, Page.Request request) {
        return request.fetch(limit -> trail.newest(filter, request.before(), limit), Audit.Entry::id);
    }

    /** Oldest first. The export is itself in the trail before its first byte leaves. */
    public Blobs.Content export(AuditFilter filter, ExportFormat format) {
        audit.record(
                Actor.current().name(),
                "AUDIT_EXPORTED",
                "audit",
                filter.equals(AuditFilter.ANY) ? "All of it" : "A part");
        return bytes -> {
            var out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8));
            out.write(format.header());
            trail.each(filter, entry -> {
                try {
                    out.write(format.line(entry));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            out.flush();
        };
    }

    /**
     * Walks the whole trail. That writes nothing, so it works on one too damaged to take an entry.
     *
     * @param checkpoint from an earlier verification, which must still be in the trail
     */
    public Verification verify(@Nullable String checkpoint) {
        return trail.verify(checkpoint == null || checkpoint.isBlank() ? null : checkpoint.strip());
    }
}
