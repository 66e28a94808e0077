package io.lazaret.replay.archive;

import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.archive.ArchiveReplayJobs;
import io.lazaret.store.archive.Extents;
import io.lazaret.store.archive.Manifest;
import io.lazaret.store.archive.Segments;
import io.lazaret.store.erasure.ErasureMarks;
import io.lazaret.store.gate.Trips;
import io.lazaret.store.lease.Leases;
import io.lazaret.store.obstacle.Obstacles;
import io.lazaret.store.position.StoreOffsets;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** What the archive's workers write to and ask. */
@Component
record ArchiveStores(
        LazaretProperties properties,
        Segments segments,
        ErasureMarks marks,
        Manifest manifest,
        Extents extents,
        ArchiveReplayJobs jobs,
        StoreOffsets offsets,
        Obstacles obstacles,
        Alerts alerts,
        Trips trips,
        Leases leases,
        Topics topics,
        Clock clock) {}
