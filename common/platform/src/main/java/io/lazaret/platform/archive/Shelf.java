package io.lazaret.platform.archive;

import io.lazaret.core.error.LazaretException;

/** Where the archive's files are kept. Each is written once, under a name that is never used again. */
interface Shelf extends AutoCloseable {
    /** Returns once the file would survive a power cut. */
    void put(String name, byte[] content);

    /**
     * Reads a whole file, but no more than {@code limit} bytes of it.
     *
     * @throws UnreadableSegment unless trying again may help
     */
    byte[] get(String name, int limit);

    /** A file that is not there is no fault. */
    void delete(String name);

    @Override
    default void close() {}

    static LazaretException unavailable(Object place, String why, Exception cause) {
        return new LazaretException(
                LazaretException.Kind.UNAVAILABLE,
                "ARCHIVE_UNAVAILABLE",
                "The archive at %s cannot be used (%s). Nothing was skipped. Check that it exists, its permissions and its free space."
                        .formatted(place, why),
                cause);
    }
}
