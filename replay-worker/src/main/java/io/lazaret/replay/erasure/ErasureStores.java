package io.lazaret.replay.erasure;

import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.archive.Extents;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.batch.KeptFiles;
import io.lazaret.store.erasure.ErasureBook;
import io.lazaret.store.erasure.ErasureMarks;
import io.lazaret.store.erasure.ErasureOrders;
import io.lazaret.store.erasure.LegalHolds;
import io.lazaret.store.lease.Leases;
import io.lazaret.store.reconcile.Findings;
import io.lazaret.store.repair.SpentRepairs;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** What an erasure searches, asks and tells. */
@Component
record ErasureStores(
        LazaretProperties properties,
        ErasureBook book,
        ErasureMarks marks,
        ErasureOrders orders,
        LegalHolds holds,
        QuarantineSweeper quarantine,
        ArchiveSweeper archive,
        FileSweeper files,
        KeptFiles keptFiles,
        Extents extents,
        SpentRepairs spentRepairs,
        Findings findings,
        Leftovers leftovers,
        Leases leases,
        Alerts alerts,
        Audit audit,
        Clock clock) {}
