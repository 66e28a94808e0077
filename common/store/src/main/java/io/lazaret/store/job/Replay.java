package io.lazaret.store.job;

import java.util.List;

/** A replay of either kind: from quarantine or from the archive. Their ids never collide. */
public interface Replay {
    long id();

    String kind();

    List<String> sources();

    boolean mayBeCancelled();
}
