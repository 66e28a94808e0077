package io.lazaret.store.job;

/** A replay of either kind: from quarantine or from the archive. Their ids never collide. */
public interface Replay {
    long id();

    String kind();

    boolean mayBeCancelled();
}
