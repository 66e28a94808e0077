package io.lazaret.replay.archive;

import io.lazaret.store.audit.Audit;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Component;

/** Deletes the segments that have outlived the archive's retention, and the files that a crash has left unlisted. */
@Component
public final class Retention {
    private final ArchiveStores stores;
    private final Audit audit;

    Retention(ArchiveStores stores, Audit audit) {
        this.stores = stores;
        this.audit = audit;
    }

    /** Says whether there was anything to delete. A segment leaves the manifest first, so a listed one is never missing. */
    public boolean enforce(Instant now) {
        Instant limit = now.minus(stores.properties().archive().retention());
        stores.transaction().executeWithoutResult(status -> {
            int expired = stores.manifest().expire(limit);
            if (expired > 0) {
                audit.record(
                        Audit.SYSTEM,
                        "ARCHIVE_EXPIRED",
                        "archive",
                        "%d segments written before %s".formatted(expired, limit));
            }
        });
        List<String> strays = stores.manifest().strays();
        for (String name : strays) {
            stores.files().delete(name);
            stores.manifest().forgetStray(name);
        }
        return !strays.isEmpty();
    }
}
