package io.lazaret.system.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Operation;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.platform.config.DeleteMode;
import io.lazaret.platform.kafka.Topic;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.sink.apply.Refusal;
import io.lazaret.sink.apply.Report;
import io.lazaret.store.delivery.TargetCounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** Deals a random {@link History} out in random batches, keeps what the target reports, and crashes now and then. */
abstract class ShakyRoute implements PlainRoute {
    static final TableName TABLE = new TableName("public", "t");
    static final Topic TOPIC = new Topic("valid", "id", History.PARTITIONS);
    static final int STEPS = 220;
    static final int NEVER = 0;

    static final class Crash extends RuntimeException {}

    record Delivery(TopicBatch batch, List<Message> messages) {
        void advance(int[] offsets) {
            batch.advances().forEach(advance -> offsets[advance.partition()] = (int) advance.to());
        }
    }

    final String source;
    final DeleteMode deletes;
    final Random dice;
    final History history;
    final Map<String, Version> receipts = new HashMap<>();
    final Set<Version> quarantined = new HashSet<>();
    boolean mayCrash;

    private final String target;
    private final TableSchema shape;
    private final Set<Long> arrivedSyncs = new HashSet<>();
    private final Map<TargetCounts.Scope, Long> counted = new HashMap<>();

    ShakyRoute(int seed, String target, TableSchema shape, DeleteMode deletes) {
        this.source = "s" + seed;
        this.target = target;
        this.shape = shape;
        this.deletes = deletes;
        this.dice = new Random(seed * 0x9E3779B97F4A7C15L);
        this.history = new History(source, shape, dice, STEPS);
    }

    boolean isAtEnd(int[] offsets) {
        return IntStream.range(0, offsets.length)
                .allMatch(p -> offsets[p] == history.partitions.get(p).size());
    }

    Delivery nextFrom(int[] offsets) {
        var entries = new ArrayList<TopicBatch.Entry>();
        var messages = new ArrayList<Message>();
        var advances = new ArrayList<TopicBatch.Advance>();
        for (int partition = 0; partition < History.PARTITIONS; partition++) {
            List<Message> log = history.partitions.get(partition);
            int end = Math.min(log.size(), offsets[partition] + Math.max(0, dice.nextInt(30) - 13));
            for (int offset = offsets[partition]; offset < end; offset++) {
                entries.add(new TopicBatch.Entry(partition, offset, null, new byte[0], new RecordHeaders()));
                messages.add(log.get(offset));
            }
            advances.add(new TopicBatch.Advance(partition, offsets[partition], end));
        }
        return new Delivery(new TopicBatch(TOPIC, entries, advances), messages);
    }

    void maybeCrash(int odds) {
        if (mayCrash && odds != NEVER && dice.nextInt(odds) == 0) {
            throw new Crash();
        }
    }

    void take(Report report) {
        maybeCrash(8);
        report.receipts()
                .forEach(receipt -> receipts.merge(
                        new String(receipt.keyHash(), UTF_8),
                        receipt.version(),
                        BinaryOperator.maxBy(Comparator.naturalOrder())));
        arrivedSyncs.addAll(report.arrivedSyncs());
        report.totals()
                .forEach((scope, total) ->
                        counted.put(scope, total.applied() + total.superseded() + total.duplicate() + total.refused()));
    }

    void assertEverythingIsReportedOnce() {
        assertThat(arrivedSyncs).isEqualTo(history.endedSyncs);
        assertThat(counted.entrySet().stream()
                        .collect(Collectors.groupingBy(
                                total -> total.getKey().synced(), Collectors.summingLong(Map.Entry::getValue))))
                .isEqualTo(history.partitions.stream()
                        .flatMap(List::stream)
                        .filter(Change.class::isInstance)
                        .collect(Collectors.groupingBy(
                                change -> ((Change) change).operation() == Operation.READ, Collectors.counting())));
    }

    @Override
    public String source() {
        return source;
    }

    @Override
    public String target() {
        return target;
    }

    @Override
    public DeleteMode deletes(TableName table) {
        return deletes;
    }

    @Override
    public TableSchema shape(TableName table, int version) {
        maybeCrash(150);
        return shape;
    }

    @Override
    public void quarantine(List<Refusal> refusals) {
        maybeCrash(8);
        refusals.forEach(refusal -> quarantined.add(((Change) refusal.message()).version()));
        maybeCrash(8);
    }
}
