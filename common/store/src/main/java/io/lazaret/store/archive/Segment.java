package io.lazaret.store.archive;

import io.lazaret.platform.archive.SegmentFile;

/**
 * An entry of the manifest.
 *
 * @param rawBytes of its records, before compression
 * @param end where it ends in the raw topic
 */
public record Segment(long id, SegmentFile file, long records, long rawBytes, Offsets end) {}
