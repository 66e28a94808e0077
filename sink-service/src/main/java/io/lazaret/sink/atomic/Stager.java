package io.lazaret.sink.atomic;

import io.lazaret.core.event.Barrier;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Hold;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Operation;
import io.lazaret.core.wire.ChangeHead;
import io.lazaret.core.wire.MessageReader;
import io.lazaret.platform.kafka.ReplayMark;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.platform.kafka.TopicHandler;
import io.lazaret.platform.work.Worker;
import io.lazaret.sink.apply.StoreRoute;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Moves an atomic source's valid topic into a target's stage, together with the offsets. Replicas share the
 * partitions, and the one that has the first also runs the {@link Publisher}.
 */
final class Stager implements TopicHandler {
    private final Stage.Owner target;
    private final Stage stage;
    private final StoreRoute route;
    private final Supplier<Worker> publishers;
    private final MessageReader reader = new MessageReader();
    private @Nullable Worker publisher;

    Stager(Stage.Owner target, StoreRoute route, Supplier<Worker> publishers) {
        this.target = target;
        this.stage = target.stage();
        this.route = route;
        this.publishers = publishers;
    }

    @Override
    public <T> T withOffsets(OffsetWork<T> work) throws SQLException {
        return target.withOffsets(work);
    }

    @Override
    public boolean mayBeginLate() {
        return !route.hasDelivered();
    }

    @Override
    public void assigned(Set<Integer> partitions) {
        if (!partitions.contains(0)) {
            stopPublishing();
        } else if (publisher == null) {
            publisher = publishers.get();
        }
    }

    @Override
    public void handle(TopicBatch batch) throws SQLException {
        target.begin(batch);
        Map<Integer, Stage.Reach> reaches = stage.reaches();
        var lanes = new TreeMap<Integer, Lane>();
        for (TopicBatch.Entry entry : batch.entries()) {
            lanes.computeIfAbsent(
                            entry.partition(), number -> new Lane(reaches.getOrDefault(number, Stage.Reach.NOTHING)))
                    .add(entry);
        }
        lanes.forEach((partition, lane) -> {
            stage.add(Parcel.pack(partition, lane.items));
            stage.reach(partition, new Stage.Reach(lane.barrier, lane.latest));
        });
        stage.commit();
    }

    /** One partition's share of a batch. */
    private final class Lane {
        private final List<Parcel.Item> items = new ArrayList<>();
        private Commit barrier;
        private Commit latest;

        Lane(Stage.Reach reach) {
            barrier = reach.barrier();
            latest = reach.due();
        }

        void add(TopicBatch.Entry entry) {
            ChangeHead head = reader.head(entry.value());
            Commit due = head != null && head.operation() != Operation.READ
                    ? Commit.of(head.version())
                    : dueOf(reader.read(entry.value()));
            latest = latest.max(due);
            items.add(new Parcel.Item(due, ReplayMark.in(entry.headers()), entry.value()));
        }

        /** A sync's rows show the source as it was when they were read, so they wait until the stream is there too. */
        private Commit dueOf(Message message) {
            if (message instanceof Change read) {
                return Commit.of(read.version())
                        .max(new Commit(read.version().epoch(), read.origin().lsn()));
            }
            if (message instanceof Marker marker) {
                boolean endsSync = marker.kind() == Marker.Kind.SYNC_ENDED || marker.kind() == Marker.Kind.RESHAPED;
                return Commit.of(marker.floor()).max(endsSync ? latest : Commit.FIRST);
            }
            if (message instanceof Barrier passed) {
                barrier = barrier.max(Commit.of(passed.version()));
                return Commit.of(passed.version());
            }
            // Anything else has no place on a source's topic, and is for the applier to refuse.
            return message instanceof Hold hold ? Commit.of(hold.version()) : latest;
        }
    }

    private void stopPublishing() {
        if (publisher != null) {
            publisher.close();
            publisher = null;
        }
    }

    @Override
    public void close() throws SQLException {
        stopPublishing();
        target.close();
    }
}
