package io.lazaret.store.delivery;

import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;

/**
 * What one target holds for a key. A target gives one when a hold on the key is released, and whenever a repair of the
 * key reaches it, applied or not.
 *
 * @param keyHash the keyed hash by which held records know the key
 * @param version the row's or its deletion's, or the floor of the sweep or TRUNCATE that passed it
 */
@SuppressWarnings("ArrayRecordComponent") // Receipts are stored and read, never compared.
public record Receipt(
        String target, String source, TableName table, byte[] keyHash, Version version, boolean deleted) {}
