package io.lazaret.store.quarantine;

import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong with a held record.
 *
 * @param message in plain words, which quote no value
 */
public record Reason(String code, @Nullable String field, String message) {}
