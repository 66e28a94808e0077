package io.lazaret.replay.erasure;

import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.kafka.Topic;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.store.erasure.Erasure;
import io.lazaret.store.erasure.Erasure.Leftover;
import io.lazaret.store.schema.SchemaRegistry;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Component;

/** The part of a receipt that says where copies may remain. */
@Component
final class Leftovers {
    private final LazaretProperties properties;
    private final Topics topics;
    private final SchemaRegistry schemas;
    private final Clock clock;

    Leftovers(LazaretProperties properties, Topics topics, SchemaRegistry schemas, Clock clock) {
        this.properties = properties;
        this.topics = topics;
        this.schemas = schemas;
        this.clock = clock;
    }

    List<Leftover> of(Erasure erasure) {
        String source = erasure.source();
        var left = new ArrayList<Leftover>();
        for (Topic topic : List.of(topics.raw(source), topics.valid(source))) {
            left.add(new Leftover(
                    "Kafka topic " + topic.name(),
                    "The records as they passed, until the topic's retention takes them. Lazaret leaves them out when it reads.",
                    topics.longestStay(topic).map(clock.instant()::plus).orElse(null)));
        }
        String sendersTopic = properties.streamOf(source).topic();
        left.add(new Leftover(
                properties.sources().containsKey(source)
                        ? "The source " + source
                        : sendersTopic == null ? "The sender" : "The sender, and its topic " + sendersTopic,
                "Whatever its owner has not erased. What it sends again passes through the raw topic, and no further.",
                null));
        if (erasure.kind() == Erasure.Kind.SUBJECT && properties.sources().containsKey(source)) {
            addTables(erasure, left);
        }
        if (properties.sources().containsKey(source)
                && properties.source(source).atomic()) {
            left.add(new Leftover(
                    "The targets' stages",
                    "Transactions that wait in lazaret.parcels, until they are published without it.",
                    null));
        }
        left.add(new Leftover(
                "Backups",
                "Those of the store, the data folder, the archive and the targets from before now, and a versioned bucket's old files, for as long as you keep them.",
                null));
        left.add(new Leftover(
                "Database files", "Deleted rows stay in PostgreSQL's pages and log until it reuses the space.", null));
        left.add(new Leftover(
                "Exports and free text",
                "What was exported or copied from a target, and what people typed into notes, file names and the reasons of shared repairs.",
                null));
        return left;
    }

    private void addTables(Erasure erasure, List<Leftover> left) {
        List<String> unsearched = schemas.latest().getOrDefault(erasure.source(), List.of()).stream()
                .map(shape -> shape.table().id())
                .filter(table -> !erasure.tables().contains(table))
                .toList();
        if (!unsearched.isEmpty()) {
            left.add(new Leftover(
                    "Tables without a subject_field",
                    "These were not searched: %s.".formatted(String.join(", ", unsearched)),
                    null));
        }
        left.add(new Leftover(
                "Row keys",
                "A key that is not the subject itself stays in deletions, so that no replay revives its row.",
                null));
    }
}
