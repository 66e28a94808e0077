package io.lazaret.control.operate;

import io.lazaret.core.error.LazaretException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to load: the whole source, some tables, or the rows of one table whose leading key column lies in a range.
 *
 * @param from the lowest value, as PostgreSQL writes it; both ends are included
 */
public record SyncRequest(
        @Nullable Boolean all,
        @Nullable List<String> tables,
        @Nullable String from,
        @Nullable String to) {

    public static SyncRequest everything() {
        return new SyncRequest(true, null, null, null);
    }

    boolean isAll() {
        return Boolean.TRUE.equals(all);
    }

    List<String> named() {
        return tables == null
                ? List.of()
                : tables.stream().map(String::valueOf).distinct().toList();
    }

    void requireSound() {
        if (isAll() != named().isEmpty()) {
            throw LazaretException.invalid(
                    "BAD_SYNC", "Ask either for all tables, or for a list of them. Nothing was started.");
        }
        if ((from == null) != (to == null) || (from != null && named().size() != 1)) {
            throw LazaretException.invalid(
                    "BAD_SYNC", "A key range needs one table, and both from and to. Nothing was started.");
        }
    }
}
