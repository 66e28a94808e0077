package io.lazaret.sink.atomic;

import io.lazaret.core.version.Version;

/** A source transaction's place in history: what the versions of all its changes have in common. */
public record Commit(int epoch, long position) implements Comparable<Commit> {
    public static final Commit FIRST = new Commit(0, 0);
    static final Commit LAST = new Commit(Integer.MAX_VALUE, Long.MAX_VALUE);

    public static Commit of(Version version) {
        return new Commit(version.epoch(), version.position());
    }

    public static Commit fromBytes(byte[] bytes) {
        return of(Version.fromBytes(bytes));
    }

    /** Sorts as {@code bytea}. */
    public byte[] toBytes() {
        return new Version(epoch, position, 0, 0).toBytes();
    }

    /** No transaction lies between the two. */
    Commit previous() {
        return new Commit(epoch, position - 1);
    }

    boolean isAfter(Commit other) {
        return compareTo(other) > 0;
    }

    Commit max(Commit other) {
        return isAfter(other) ? this : other;
    }

    Commit min(Commit other) {
        return isAfter(other) ? other : this;
    }

    @Override
    public int compareTo(Commit other) {
        return epoch != other.epoch ? Integer.compare(epoch, other.epoch) : Long.compare(position, other.position);
    }
}
