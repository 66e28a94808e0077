# Further defaults, where the configuration file names no Kafka.

# Partitions spread a source over replicas, and the embedded broker serves one process.
lazaret.topics.partitions: 1

# That broker flushes each batch, so they are as large as it takes them.
lazaret.topics.batch-size: 3MB
