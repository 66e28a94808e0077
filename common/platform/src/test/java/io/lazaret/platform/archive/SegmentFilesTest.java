package io.lazaret.platform.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.platform.kafka.TopicBatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SegmentFilesTest {
    @TempDir
    Path folder;

    private SegmentFiles files;

    @BeforeEach
    void open() {
        files = withKeys("keys");
    }

    private SegmentFiles withKeys(String keys) {
        return new SegmentFiles(folder.resolve("archive"), null, new Keyring(folder.resolve(keys)));
    }

    private static List<TopicBatch.Entry> entries(int count) {
        var random = new Random(7);
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    var value = new byte[i == 5 ? 3 << 20 : random.nextInt(300)];
                    random.nextBytes(value);
                    return new TopicBatch.Entry(
                            i % 3,
                            (1L << 40) + i,
                            i % 2 == 0 ? null : ("key " + i).getBytes(UTF_8),
                            value,
                            new RecordHeaders());
                })
                .toList();
    }

    private SegmentFile write(List<TopicBatch.Entry> entries) throws IOException {
        try (var records = new SegmentWriter()) {
            for (TopicBatch.Entry entry : entries) {
                records.add(entry);
            }
            return files.write(SegmentFiles.newName("shop", Instant.EPOCH), records);
        }
    }

    private static List<String> read(SegmentFiles files, SegmentFile file) {
        var read = new ArrayList<String>();
        try (SegmentReader reader = files.open(file)) {
            reader.chunks(7).forEach(some -> some.forEach(entry -> read.add(digest(entry))));
        }
        return read;
    }

    private static String digest(TopicBatch.Entry entry) {
        return entry.partition() + " " + entry.offset() + " " + Arrays.toString(entry.key()) + " "
                + Hashing.sha256().hashBytes(entry.value());
    }

    @Test
    void recordsComeBackAsTheyWentIn() throws IOException {
        List<TopicBatch.Entry> entries = entries(1_000);

        assertThat(read(files, write(entries)))
                .isEqualTo(entries.stream().map(SegmentFilesTest::digest).toList());
    }

    @Test
    void aFileThatIsChangedCutGrownOrGoneGivesNoRecord() throws IOException {
        SegmentFile file = write(entries(4));
        Path path = folder.resolve("archive").resolve(file.name());
        byte[] whole = Files.readAllBytes(path);
        byte[] flipped = whole.clone();
        flipped[whole.length - 1] ^= 1;

        for (byte[] content : List.of(
                flipped, Arrays.copyOf(whole, whole.length - 1), Arrays.copyOf(whole, whole.length + 1), new byte[0])) {
            Files.write(path, content);
            assertThatThrownBy(() -> files.open(file))
                    .isInstanceOf(UnreadableSegment.class)
                    .hasMessageContaining(file.name() + " has changed");
        }
        files.delete(file.name());
        assertThatThrownBy(() -> files.open(file)).hasMessageContaining(file.name() + " is missing");
    }

    @Test
    void aSegmentOpensOnlyWithItsKeysAndUnderItsName() throws IOException {
        SegmentFile file = write(entries(4));
        Files.copy(folder.resolve("archive").resolve(file.name()), folder.resolve("archive/other.v1"));

        assertThatThrownBy(() -> read(withKeys("other keys"), file)).hasMessageContaining("does not open");
        assertThatThrownBy(() -> read(files, new SegmentFile("other.v1", file.sizeBytes(), file.sha256())))
                .hasMessageContaining("does not open");
    }
}
