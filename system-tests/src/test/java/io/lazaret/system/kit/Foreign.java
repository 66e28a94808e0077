package io.lazaret.system.kit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Other people's programs, each resolved from a POM of its own, so that none of it meets Lazaret's class path. */
public final class Foreign {
    private Foreign() {}

    public static String classPath(Path pom) {
        Path list = Scratch.folder("foreign").resolve("classpath");
        var maven = new Child(List.of(
                "mvn", "-q", "-B", "-f", pom.toString(), "dependency:build-classpath", "-Dmdep.outputFile=" + list));
        assertThat(maven.awaitExit()).as(maven::output).isZero();
        try {
            return Files.readString(list);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
