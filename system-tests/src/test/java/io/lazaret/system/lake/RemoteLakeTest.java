package io.lazaret.system.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.sink.iceberg.storage.S3Clients;
import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLake;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import io.lazaret.system.kit.TestS3;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two lakes in a real S3 server: one behind a REST catalog, and one with its catalog in the store. */
@Tag("slow")
class RemoteLakeTest {
    private final TestDatabase shop = TestPostgres.shared().database("shop");
    private final TestS3 s3 = new TestS3();

    @Test
    void twoReplicasWriteThroughOutagesAndAnswersThatAreLost() throws Exception {
        Path bucket = s3.bucket("lakes");
        shop.sql(
                "create table orders (id int primary key, n int); insert into orders select generate_series(1, 300), 0");
        String access = "{region: us-east-1, endpoint: '%s', access-key: %s, secret-key: %s}"
                .formatted(s3.endpoint(), TestS3.ACCESS_KEY, TestS3.SECRET_KEY);
        try (var remote = new TestLake(catalog("remote", TestPostgres.shared().database("catalog")));
                var server = new RestCatalogServer(remote.catalog());
                var lazaret = TestLazaret.builder()
                        .source("shop", shop)
                        .settings("""
                                lazaret.targets.remote.iceberg: {warehouse: main, commit-interval: 500ms, s3: %1$s, rest: {uri: '%2$s', token: %3$s}}
                                lazaret.targets.own.iceberg: {warehouse: 's3://lakes/own', commit-interval: 500ms, s3: %1$s}""".formatted(access, server.uri(), RestCatalogServer.TOKEN))
                        .start();
                var own = new TestLake(catalog("own", lazaret.store()))) {
            awaitOutageOf(lazaret, "s3://lakes/own");
            try (Child running = s3.start()) {
                awaitEqual(remote, running);
                awaitEqual(own, running);
                assertThat(bucket.resolve("own/shop_public/orders/data")).isNotEmptyDirectory();

                server.answersToLose.set(2);
                change(1);
                awaitEqual(remote, running);
                assertThat(server.answersToLose).hasValue(0);

                server.down = true;
                change(2);
                awaitEqual(own, running);
                awaitOutageOf(lazaret, server.uri());
                server.down = false;

                try (var replica = lazaret.replica(Service.SINK)) {
                    for (int round = 3; round < 14; round++) {
                        change(round);
                        awaitEqual(own, running);
                    }
                    awaitEqual(remote, running);
                    assertThat(remote.table("shop_public.orders").snapshots())
                            .anyMatch(snapshot -> snapshot.operation().equals("replace"));
                    assertThat(Reconcile.of(lazaret).path("unexplained_count").asInt(-1))
                            .isZero();
                    assertThat(replica.bean(MeterRegistry.class)
                                    .find("lazaret.target.records")
                                    .counters())
                            .as("the second replica has written too")
                            .anyMatch(counter -> counter.count() > 0);
                }
                assertThat(lazaret.as("ops").get("/quarantine").path("total").asInt())
                        .isZero();
            }
        }
    }

    private void change(int round) {
        shop.sql(
                "update orders set n = %1$d where id %% 3 = 0; delete from orders where id = %1$d; insert into orders values (1000 + %1$d, 0)"
                        .formatted(round));
    }

    private void awaitEqual(TestLake lake, Child server) {
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(400))
                .failFast(server::requireAlive)
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(lake.rows("shop_public.orders", "id, n"))
                        .containsExactlyInAnyOrderElementsOf(shop.rows("select id, n from orders")));
    }

    private static void awaitOutageOf(TestLazaret lazaret, String place) {
        await().untilAsserted(() -> assertThat(lazaret.as("ops").get("/targets").findValuesAsString("cause"))
                .anyMatch(cause -> cause.contains(place) && cause.contains("Records wait in Kafka")));
    }

    private JdbcCatalog catalog(String name, TestDatabase database) {
        var properties = new HashMap<>(Map.of(
                "uri", database.url(),
                "jdbc.user", database.database().username(),
                "jdbc.password", database.database().password(),
                "jdbc.schema-version", "V1",
                "warehouse", "s3://lakes/" + name));
        properties.putAll(Map.of(
                "io-impl",
                "org.apache.iceberg.aws.s3.S3FileIO",
                "s3.client-factory-impl",
                S3Clients.class.getName(),
                "client.region",
                "us-east-1",
                "s3.endpoint",
                s3.endpoint(),
                "s3.path-style-access",
                "true",
                "s3.access-key-id",
                TestS3.ACCESS_KEY,
                "s3.secret-access-key",
                TestS3.SECRET_KEY));
        var catalog = new JdbcCatalog();
        catalog.initialize(name, properties);
        return catalog;
    }
}
