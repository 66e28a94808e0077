package io.lazaret.core.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;

/** The kinds of topic record, as the bytes with which each begins. */
enum Kind {
    CHANGE,
    EVENT,
    RAW_EVENT,
    HOLD,
    BARRIER,
    MARKER;

    @SuppressWarnings("ImmutableEnumChecker") // Only ever read.
    final byte[] opening = "{\"format\":%s,\"kind\":\"%s\""
            .formatted(Wire.FORMAT, name().toLowerCase(Locale.ROOT))
            .getBytes(UTF_8);
}
