package io.lazaret.capture.sync;

import io.lazaret.capture.catalog.CapturedTable;
import io.lazaret.capture.context.Capture;
import io.lazaret.capture.read.TableReader;
import io.lazaret.platform.crypto.KeyedHash;
import io.lazaret.store.sync.Chunk;
import io.lazaret.store.sync.TableSync;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** A source's chunk readers, each on a thread and a connection of its own. They rest once every sync is read. */
final class ChunkReaders implements AutoCloseable {
    private final Capture capture;
    private final List<ChunkReader> readers;
    private final BlockingQueue<ChunkReader> free;
    private final ExecutorService threads;
    private final Map<Chunk, Future<?>> taken = new HashMap<>();

    ChunkReaders(Capture capture, KeyedHash readIds, Throttle throttle) {
        int count = capture.settings().sync().readers();
        this.capture = capture;
        readers = Stream.generate(() -> new ChunkReader(capture, readIds, throttle))
                .limit(count)
                .toList();
        free = new ArrayBlockingQueue<>(count, false, readers);
        var factory = new CustomizableThreadFactory("sync." + capture.source() + ".");
        factory.setDaemon(true);
        threads = Executors.newFixedThreadPool(count, factory);
    }

    /** Forgets the chunks that are done with, and throws what any of them failed on. */
    void collect() throws ExecutionException, InterruptedException {
        for (Iterator<Future<?>> reads = taken.values().iterator(); reads.hasNext(); ) {
            Future<?> read = reads.next();
            if (read.isDone()) {
                read.get();
                reads.remove();
            }
        }
    }

    /** Keeps a chunk queued behind each reader, so that none waits for the next round. */
    void feed(TableSync sync, CapturedTable table) {
        int room = 2 * readers.size();
        if (taken.size() >= room) {
            return;
        }
        for (Chunk chunk : capture.stores().chunks().next(sync.id(), room)) {
            if (taken.size() < room) {
                taken.computeIfAbsent(chunk, next -> threads.submit(() -> read(sync, table, next)));
            }
        }
    }

    private boolean read(TableSync sync, CapturedTable table, Chunk chunk) throws InterruptedException, SQLException {
        ChunkReader reader = free.take();
        try {
            reader.read(sync, table, chunk);
            return true;
        } finally {
            free.add(reader);
        }
    }

    /** A read that DDL waits for would make every write wait behind that DDL. */
    void giveWay(Connection connection) throws SQLException {
        if (taken.isEmpty()) {
            return;
        }
        Set<Integer> blocking = TableReader.blockingPids(connection);
        for (ChunkReader reader : readers) {
            reader.source().giveWay(blocking);
        }
    }

    /** Gives the source its connections back. */
    void rest() throws SQLException {
        if (taken.isEmpty()) {
            for (ChunkReader reader : readers) {
                reader.source().disconnect();
            }
        }
    }

    @Override
    public void close() throws SQLException {
        threads.shutdownNow();
        for (ChunkReader reader : readers) {
            reader.source().close();
        }
    }
}
