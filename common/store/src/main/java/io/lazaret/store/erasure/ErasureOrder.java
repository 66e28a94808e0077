package io.lazaret.store.erasure;

import io.lazaret.core.erasure.Erasable;
import io.lazaret.core.version.Version;
import io.lazaret.store.quarantine.Hash;
import java.util.List;

/**
 * What one target must remove, or for a preview only count.
 *
 * @param holds those of the erased held records, which nothing will ever release
 */
public record ErasureOrder(long erasureId, boolean removes, List<Erasable> rows, List<Hold> holds) {

    /** Every hold of this key up to this version. */
    public record Hold(Hash keyHash, Version version) {}
}
