package io.lazaret.store.quarantine;

import java.util.List;

/**
 * Held records with one cause.
 *
 * @param reasons those of its first record, which put the codes in words
 */
public record Group(int id, Cause cause, String owner, List<Reason> reasons) {}
