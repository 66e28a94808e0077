package io.lazaret.standalone.backup;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What a backup says of itself, in {@code backup.json}.
 *
 * @param name the installation's {@code lazaret.name}
 * @param takenAt the moment of the store's snapshot
 * @param migration the last one that the store had
 */
public record Manifest(
        int format, String name, Instant takenAt, String migration, List<String> tables, Map<String, Long> sequences) {
    static final int FORMAT = 1;
}
