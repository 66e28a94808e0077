package io.lazaret.capture.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VisibilityTest {
    @Test
    void aTransactionPastTheSnapshotsEndIsUnseenAlthoughItIsNotListedAsRunning() {
        var snapshot = Visibility.Snapshot.parse("100:105:100,103");

        assertThat(IntStream.rangeClosed(99, 106).filter(snapshot::shows)).containsExactly(99, 101, 102, 104);
    }

    @Test
    void idsAreComparedAcrossTheirWraparound() {
        var snapshot = Visibility.Snapshot.parse("4294967300:4294967300:");

        assertThat(snapshot.shows((int) 4_294_967_290L)).isTrue();
        assertThat(snapshot.shows(3)).isTrue();
        assertThat(snapshot.shows(4)).isFalse();
    }
}
