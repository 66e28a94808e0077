package io.lazaret.system.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.platform.archive.SegmentFiles;
import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.TestS3;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The archive in a bucket of a real S3 server, which is a process of its own on loopback. */
@Tag("slow")
class S3ArchiveTest {
    private final TestS3 s3 = new TestS3();
    private final Path bucket = s3.bucket("evidence");

    @Test
    void segmentsGoToTheBucketThroughAnOutageAndAreReplayedFromIt() throws IOException {
        String settings =
                "lazaret.archive: {segment-age: 1s, s3: {bucket: evidence, prefix: raw/, region: us-east-1, endpoint: '%s', access-key: %s, secret-key: %s}}"
                        .formatted(s3.endpoint(), TestS3.ACCESS_KEY, TestS3.SECRET_KEY);
        try (var world = new ArchivedShop(
                settings,
                Set.of(Service.CAPTURE, Service.VALIDATION, Service.SINK, Service.REPLAY, Service.API),
                "orders")) {
            world.shop.sql("insert into orders select generate_series(1, 100)");
            world.lazaret.awaitEqual("shop", world.warehouse);
            await().untilAsserted(() -> assertThat(
                            world.ops().get("/sources/shop").path("cause").asString(""))
                    .contains("s3://evidence/raw/ cannot be used"));

            try (var running = s3.start()) {
                await().failFast(running::requireAlive)
                        .until(() -> !world.segmentsOf("orders").isEmpty());
                world.lazaret.awaitLive("shop");
                world.warehouse.sql("delete from shop_public.orders");
                world.replay("'source': 'shop'");
                world.lazaret.awaitEqual("shop", world.warehouse);
                assertThat(world.lazaret.dataDir().resolve("archive")).doesNotExist();
                assertThat(world.lazaret.cli("archive", "verify").exitCode()).isZero();

                String segment = world.segmentsOf("orders").get(0);
                Path file = bucket.resolve("raw/" + segment);
                Files.write(file, new byte[] {1}, StandardOpenOption.APPEND);
                assertThat(world.lazaret.cli("archive", "verify").out()).contains(segment + " has changed");
                world.lazaret.bean(SegmentFiles.class).delete(segment);
                assertThat(file).doesNotExist();
                assertThat(world.lazaret.cli("archive", "verify").out()).contains(segment + " is missing");
            }
        }
    }
}
