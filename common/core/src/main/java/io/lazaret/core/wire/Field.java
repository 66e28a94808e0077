package io.lazaret.core.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;

/** The names in a topic record, as the bytes that lead up to each value. */
enum Field {
    SOURCE_ID,
    TABLE_ID,
    SCHEMA_VERSION,
    VERSION,
    OPERATION,
    IMAGE,
    EVENT_ID,
    PRIMARY_KEY,
    BEFORE,
    AFTER,
    ONLY_TARGET,
    SOURCE_LSN,
    TRANSACTION_ID,
    TRANSACTION_ORDER,
    SOURCE_COMMIT_TIME,
    CAPTURED_AT,
    MARKER,
    SYNC_ID,
    RANGE,
    BATCH,
    BATCH_URI,
    CHECKSUM,
    RECEIVED_AT,
    LINE,
    PREVIOUS_LINE,
    CSV_HEADER,
    CSV_DELIMITER,
    CSV_ENCODING,
    FAULT,
    PAYLOAD,
    PAYLOAD_BASE64,
    EVENT_VERSION,
    REVISION,
    CONTENT_HASH,
    EFFECTIVE_AT;

    @SuppressWarnings("ImmutableEnumChecker") // Only ever read.
    final byte[] lead = (",\"" + name().toLowerCase(Locale.ROOT) + "\":").getBytes(UTF_8);
}
