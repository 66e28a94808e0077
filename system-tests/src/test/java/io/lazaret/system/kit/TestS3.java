package io.lazaret.system.kit;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.standalone.embedded.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real S3 server on loopback, which keeps its buckets as folders. Maven fetches it, so its tests are tagged slow. */
public final class TestS3 {
    public static final String ACCESS_KEY = "tester";
    public static final String SECRET_KEY = "secret-of-tester";

    private final int port = Loopback.freePort();
    private final Path folder = Scratch.folder("s3");

    public String endpoint() {
        return "http://%s:%d".formatted(Loopback.HOST, port);
    }

    /** Makes the bucket, and gives its folder. */
    public Path bucket(String name) {
        try {
            return Files.createDirectories(folder.resolve("buckets").resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Does not wait for it to answer. */
    public Child start() throws IOException {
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
        Path settings = Scratch.write(folder.resolve("s3proxy.conf"), """
                s3proxy.endpoint=%s
                s3proxy.authorization=aws-v4
                s3proxy.identity=%s
                s3proxy.credential=%s
                jclouds.provider=filesystem-nio2
                jclouds.filesystem.basedir=%s
                """.formatted(
                        endpoint(), ACCESS_KEY, SECRET_KEY, folder.resolve("buckets")));
        return new Child(Child.with(
                Child.java(Files.readString(classPath), "org.gaul.s3proxy.Main", "-XX:TieredStopAtLevel=1"),
                "--properties",
                settings.toString()));
    }
}
