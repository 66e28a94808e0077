package io.lazaret.platform.archive;

/**
 * One file of the archive.
 *
 * @param sha256 of the file as it is stored, in hex, so that it can be checked without a key
 */
public record SegmentFile(String name, int sizeBytes, String sha256) {}
