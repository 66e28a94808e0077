package io.lazaret.platform.kafka;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.blob.Blobs;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.config.TopicProperties;
import io.lazaret.platform.work.Failures;
import io.lazaret.platform.work.Instance;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.stereotype.Component;

/**
 * Names, creates and opens Lazaret's topics. {@code spring.kafka.*} says where the brokers are and may tune the
 * clients; the settings that the guarantees rest on are fixed here.
 */
@Component
public final class Topics implements AutoCloseable {
    /** Kafka deletes whole segments, and by default writes to one for a week. */
    private static final Duration LARGE_RECORDS_MARGIN = Duration.ofDays(8);

    private final LazaretProperties properties;
    private final Instance instance;
    private final LargeRecords largeRecords;
    private final BatchLimits limits;
    private final Admin admin;
    private final Map<String, Object> producerSettings;
    private final Map<String, Object> consumerSettings;

    Topics(
            LazaretProperties properties,
            Instance instance,
            Blobs blobs,
            KafkaAdmin kafka,
            ProducerFactory<?, ?> producers,
            ConsumerFactory<?, ?> consumers) {
        this.properties = properties;
        this.instance = instance;
        this.largeRecords = new LargeRecords(blobs);
        this.limits = BatchLimits.of(properties, Runtime.getRuntime().maxMemory());
        this.admin = Admin.create(kafka.getConfigurationProperties());
        this.producerSettings = producers.getConfigurationProperties();
        this.consumerSettings = consumers.getConfigurationProperties();
    }

    /** Creates the topic if it is not there. */
    public Topic raw(String source) {
        return ensure(properties.name() + ".raw." + source);
    }

    /** Creates the topic if it is not there. */
    public Topic valid(String source) {
        return ensure(properties.name() + ".valid." + source);
    }

    Topic witness() {
        return ensure(properties.name() + ".witness", 1, Map.of("cleanup.policy", "compact"));
    }

    /** A topic that a sender keeps, which Lazaret only reads. */
    public Topic foreign(String name) {
        if (isOwn(name)) {
            throw LazaretException.invalid(
                    "OWN_TOPIC",
                    "The topic %s is one of Lazaret's own, so no stream may read it. Name the sender's topic."
                            .formatted(name));
        }
        return find(name, this::describe);
    }

    private boolean isOwn(String name) {
        return name.startsWith(properties.name() + ".raw.") || name.startsWith(properties.name() + ".valid.");
    }

    public TopicWriter writer(Topic topic) {
        var settings = new HashMap<String, Object>(Map.of(
                "compression.type",
                "lz4",
                "batch.size",
                (int) Math.min(
                        limits.sentBytes(), properties.topics().batchSize().toBytes()),
                "linger.ms",
                80,
                "enable.metrics.push",
                false));
        settings.putAll(producerSettings);
        // Each partition has a batch open. With no room for it, every record would wait for a request of its own.
        long batchBytes = Long.parseLong(String.valueOf(settings.get("batch.size")));
        settings.putIfAbsent("buffer.memory", Math.max(limits.bytes(), batchBytes * (2L * topic.partitions() + 3)));
        settings.put("acks", "all");
        settings.put("enable.idempotence", true);
        // A broker takes any sequence number from a producer that it does not know yet. If it turned the first batch
        // away for a moment, the second would overtake it, and readers would take the first for duplicates.
        settings.put("max.in.flight.requests.per.connection", 1);
        // A record that timed out while later ones got through would leave a hole behind a barrier.
        settings.put("delivery.timeout.ms", Integer.MAX_VALUE);
        return new TopicWriter(
                new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()),
                topic,
                largeRecords);
    }

    /** The reader's name also names its consumer group. */
    public TopicReader reader(Topic topic, String reader) {
        // What a sender writes is never taken for a reference to a blob.
        return new TopicReader(
                consumer(reader), topic, isOwn(topic.name()) ? largeRecords::resolve : value -> value, limits);
    }

    /** A member of the group {@code <name>.<reader>} that neither commits nor resets an offset. */
    public KafkaConsumer<byte[], byte[]> consumer(String reader) {
        var settings = new HashMap<String, Object>(Map.of(
                "max.poll.records",
                limits.polledRecords(),
                "fetch.max.bytes",
                limits.fetchedBytes(),
                "max.partition.fetch.bytes",
                limits.fetchedBytes(),
                "session.timeout.ms",
                15_000,
                "receive.buffer.bytes",
                -1,
                "enable.metrics.push",
                false));
        settings.putAll(consumerSettings);
        settings.put("group.id", properties.name() + "." + reader);
        settings.put("group.instance.id", instance.id());
        settings.put("enable.auto.commit", false);
        settings.put("auto.offset.reset", "none");
        settings.put("isolation.level", "read_committed");
        settings.put("allow.auto.create.topics", false);
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Rows that travelled by reference are kept for as long as a topic may point to them. */
    public void forgetExpiredLargeRecords(Instant now) throws IOException {
        largeRecords.deleteOlderThan(now.minus(properties.topics().retention()).minus(LARGE_RECORDS_MARGIN));
    }

    /** Asks the brokers, and waits five seconds at most. Readers and writers wait for them without a word. */
    public boolean areReachable() throws InterruptedException {
        try {
            admin.describeCluster(new DescribeClusterOptions().timeoutMs(5_000))
                    .clusterId()
                    .get();
            return true;
        } catch (ExecutionException e) {
            return false;
        }
    }

    /** How long a record may stay, by the broker's own settings. Empty where it stays for ever. */
    public Optional<Duration> longestStay(Topic topic) {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
        Config config = find(
                topic.name(),
                name -> requireNonNull(
                        admin.describeConfigs(List.of(resource)).all().get().get(resource)));
        long retention = Long.parseLong(config.get("retention.ms").value());
        Duration inKafka = Duration.ofMillis(retention)
                .plusMillis(Long.parseLong(config.get("segment.ms").value()));
        return retention < 0
                ? Optional.empty()
                : Optional.of(Collections.max(
                        List.of(inKafka, properties.topics().retention().plus(LARGE_RECORDS_MARGIN))));
    }

    private interface Finder<T> {
        T find(String name) throws ExecutionException, InterruptedException;
    }

    private Topic ensure(String name) {
        TopicProperties layout = properties.topics();
        return ensure(
                name,
                layout.partitions(),
                Map.of("retention.ms", Long.toString(layout.retention().toMillis())));
    }

    private Topic ensure(String name, int partitions, Map<String, String> upkeep) {
        return find(name, unused -> describeOrCreate(name, partitions, upkeep));
    }

    private static <T> T find(String name, Finder<T> finder) {
        try {
            return finder.find(name);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AuthenticationException || e.getCause() instanceof AuthorizationException) {
                throw new LazaretException(
                        LazaretException.Kind.INVALID,
                        "KAFKA_REFUSED",
                        "Kafka refuses Lazaret the topic %s (%s). Check the login and certificates under spring.kafka, and the user's ACLs."
                                .formatted(name, e.getCause().getMessage()),
                        e);
            }
            throw new LazaretException(
                    LazaretException.Kind.UNAVAILABLE,
                    "KAFKA_UNAVAILABLE",
                    "Kafka does not give the topic %s (%s). Check that it exists, that the brokers are up, and spring.kafka.*."
                            .formatted(name, Failures.describe(e)),
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private synchronized Topic describeOrCreate(String name, int partitions, Map<String, String> upkeep)
            throws ExecutionException, InterruptedException {
        try {
            return describe(name);
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                throw e;
            }
        }
        TopicProperties layout = properties.topics();
        int replicas = layout.replicas() != null
                ? layout.replicas()
                : Math.min(3, admin.describeCluster().nodes().get().size());
        var configs = new HashMap<>(upkeep);
        configs.put("min.insync.replicas", Integer.toString(replicas / 2 + 1));
        var topic = new NewTopic(name, partitions, (short) replicas).configs(configs);
        try {
            return new Topic(
                    name, admin.createTopics(List.of(topic)).topicId(name).get().toString(), partitions);
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
        }
        // Another caller made it a moment ago, and the broker may not know yet.
        Thread.sleep(200);
        return describe(name);
    }

    private Topic describe(String name) throws ExecutionException, InterruptedException {
        TopicDescription found = admin.describeTopics(List.of(name))
                .allTopicNames()
                .get()
                .values()
                .iterator()
                .next();
        return new Topic(name, found.topicId().toString(), found.partitions().size());
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
