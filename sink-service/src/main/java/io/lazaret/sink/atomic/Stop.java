package io.lazaret.sink.atomic;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Message;
import io.lazaret.core.wire.MessageReader;
import io.lazaret.sink.atomic.OpenHolds.Blocker;
import io.lazaret.store.delivery.KeyIds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A publication that holds have cut short. It reads what is staged, once, for anything that may release one of them: a
 * repair, a newer change to the key, a TRUNCATE or a sync. Until then another try would only fail again.
 */
final class Stop {
    private final List<Blocker> blockers;
    private final Commit triedThrough;
    private final Map<Integer, Long> triedIds;
    private final Map<Integer, Long> readIds = new HashMap<>();
    private final MessageReader reader = new MessageReader();
    private Optional<Commit> release = Optional.empty();

    /**
     * @param blockers the first of each failed try, and so the oldest last
     * @param triedIds by partition, the last parcel that was there before the tries
     */
    Stop(List<Blocker> blockers, Commit triedThrough, Map<Integer, Long> triedIds) {
        this.blockers = new ArrayList<>(blockers);
        this.triedThrough = triedThrough;
        this.triedIds = triedIds;
    }

    /** Whether the store still has a reason for every blocker. Each takes on the record that it is held as now. */
    boolean stillStands(Function<Stage.StandingHold, Optional<Blocker>> store) {
        for (int i = 0; i < blockers.size(); i++) {
            Optional<Blocker> now = store.apply(blockers.get(i).hold());
            if (now.isEmpty()) {
                return false;
            }
            blockers.set(i, now.get());
        }
        return true;
    }

    Blocker oldest() {
        return blockers.get(blockers.size() - 1);
    }

    Commit triedThrough() {
        return triedThrough;
    }

    /** When the first record is due that may release a blocker, and that no try has had. It reads on a little. */
    Optional<Commit> lookForRelease(Stage stage, int partitions) {
        for (int partition = 0; partition < partitions && release.isEmpty(); partition++) {
            for (long id : stage.idsAfter(partition, readIds.getOrDefault(partition, 0L))) {
                readIds.put(partition, id);
                boolean tried = id <= triedIds.getOrDefault(partition, 0L);
                release = release.or(() -> stage.get(id).flatMap(parcel -> releaseIn(parcel, tried)));
            }
        }
        return release;
    }

    private Optional<Commit> releaseIn(Parcel parcel, boolean tried) {
        return parcel.unpublished().stream()
                .filter(item -> !tried || item.due().isAfter(triedThrough))
                .filter(item -> mayRelease(reader.read(item.value())))
                .map(Parcel.Item::due)
                .findFirst();
    }

    private boolean mayRelease(Message message) {
        return blockers.stream().map(Blocker::hold).anyMatch(hold -> {
            if (message instanceof Change change) {
                return change.table().equals(hold.table())
                        && change.version().isAfter(hold.version())
                        && KeyIds.of(change.key()).equals(hold.keyId());
            }
            return message instanceof Marker marker
                    && marker.kind() != Marker.Kind.SYNC_STARTED
                    && marker.table().equals(hold.table());
        });
    }
}
