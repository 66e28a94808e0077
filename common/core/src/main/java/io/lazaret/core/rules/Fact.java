package io.lazaret.core.rules;

import io.lazaret.core.event.Row;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An accepted event as its row in the fact table.
 *
 * @param key absent if the contract has no {@code id_field}
 * @param row the contract's fact columns, as PostgreSQL's text
 */
public record Fact(@Nullable EventKey key, @Nullable Instant effectiveAt, Row row) {}
