package io.lazaret.core.version;

import java.nio.ByteBuffer;

/**
 * The place of a change in its source's history. Versions of different sources are never compared.
 *
 * @param epoch rises when the source's log history is replaced
 * @param position the commit LSN of the transaction, which follows commit order and is the same on every redelivery
 * @param order counts within the transaction
 * @param revision zero for what the source said, and one more for each repair of it
 */
public record Version(int epoch, long position, int order, int revision) implements Comparable<Version> {
    public static final int BYTES = 20;

    /** Older than every change. */
    public static final Version ORIGIN = new Version(0, 0, 0, 0);

    public Version {
        if (epoch < 0 || position < 0 || order < 0 || revision < 0) {
            throw new IllegalArgumentException("No part of a version is negative");
        }
    }

    public static Version fromBytes(byte[] bytes) {
        var buffer = ByteBuffer.wrap(bytes);
        return new Version(buffer.getInt(), buffer.getLong(), buffer.getInt(), buffer.getInt());
    }

    /** The stored form. PostgreSQL orders it as {@code bytea} just as {@link #compareTo} does. */
    public byte[] toBytes() {
        return ByteBuffer.allocate(BYTES)
                .putInt(epoch)
                .putLong(position)
                .putInt(order)
                .putInt(revision)
                .array();
    }

    public Version withRevision(int next) {
        return new Version(epoch, position, order, next);
    }

    public boolean isAfter(Version other) {
        return compareTo(other) > 0;
    }

    @Override
    public int compareTo(Version other) {
        if (epoch != other.epoch) {
            return Integer.compare(epoch, other.epoch);
        }
        if (position != other.position) {
            return Long.compare(position, other.position);
        }
        return order != other.order ? Integer.compare(order, other.order) : Integer.compare(revision, other.revision);
    }

    @Override
    public String toString() {
        return epoch + "." + position + "." + order + "." + revision;
    }
}
