package io.lazaret.system.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.platform.archive.SegmentFiles;
import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The archive in a bucket of a real S3 server, which is a process of its own on loopback. */
@Tag("slow")
class S3ArchiveTest {
    private final int port = Loopback.freePort();
    private final Path folder = Scratch.folder("s3");
    private final Path bucket = folder.resolve("buckets/evidence");

    @Test
    void segmentsGoToTheBucketThroughAnOutageAndAreReplayedFromIt() throws IOException {
        Files.createDirectories(bucket);
        List<String> server = serverCommand();
        String settings =
                "lazaret.archive: {segment-age: 1s, s3: {bucket: evidence, prefix: raw/, region: us-east-1, endpoint: 'http://%s:%d', access-key: tester, secret-key: secret-of-tester}}"
                        .formatted(Loopback.HOST, port);
        try (var world = new ArchivedShop(
                settings,
                Set.of(Service.CAPTURE, Service.VALIDATION, Service.SINK, Service.REPLAY, Service.API),
                "orders")) {
            world.shop.sql("insert into orders select generate_series(1, 100)");
            world.lazaret.awaitEqual("shop", world.warehouse);
            await().untilAsserted(() -> assertThat(
                            world.ops().get("/sources/shop").path("cause").asString(""))
                    .contains("s3://evidence/raw/ cannot be used"));

            try (var running = new Child(server)) {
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

    private List<String> serverCommand() throws IOException {
        Path classPath = folder.resolve("classpath");
        var maven = new Child(List.of(
                "mvn",
                "-q",
                "-B",
                "-f",
                "s3proxy/pom.xml",
                "dependency:build-classpath",
                "-Dmdep.outputFile=" + classPath));
        assertThat(maven.awaitExit()).as(maven::output).isZero();
        Path settings =
                Scratch.write(folder.resolve("s3proxy.conf"), """
                s3proxy.endpoint=http://%s:%d
                s3proxy.authorization=aws-v4
                s3proxy.identity=tester
                s3proxy.credential=secret-of-tester
                jclouds.provider=filesystem-nio2
                jclouds.filesystem.basedir=%s
                """.formatted(Loopback.HOST, port, bucket.getParent()));
        return Child.with(
                Child.java(Files.readString(classPath), "org.gaul.s3proxy.Main", "-XX:TieredStopAtLevel=1"),
                "--properties",
                settings.toString());
    }
}
