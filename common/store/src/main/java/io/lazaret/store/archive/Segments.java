package io.lazaret.store.archive;

import io.lazaret.platform.archive.SegmentFile;
import io.lazaret.platform.archive.SegmentFiles;
import io.lazaret.platform.archive.SegmentReader;
import io.lazaret.platform.archive.SegmentWriter;
import io.lazaret.platform.archive.UnreadableSegment;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import org.springframework.stereotype.Component;

/** Keeps the archive's files in step with the manifest. */
@Component
public final class Segments {
    private final Manifest manifest;
    private final SegmentFiles files;
    private final Clock clock;

    Segments(Manifest manifest, SegmentFiles files, Clock clock) {
        this.manifest = manifest;
        this.files = files;
        this.clock = clock;
    }

    /** The file is a stray until the manifest lists it. */
    public SegmentFile write(String source, SegmentWriter records) throws IOException {
        String name = SegmentFiles.newName(source, clock.instant());
        manifest.announce(name);
        return files.write(name, records);
    }

    /** An erasure may have put another file in the segment's place since it was listed. */
    public SegmentReader open(Segment segment) {
        try {
            return files.open(segment.file());
        } catch (UnreadableSegment e) {
            return files.open(manifest.fileOf(segment)
                    .filter(now -> !now.equals(segment.file()))
                    .orElseThrow(() -> e));
        }
    }

    /** Deletes the files that are no longer listed, or never came to be. */
    public void deleteStrays() {
        for (List<String> some = manifest.strays(); !some.isEmpty(); some = manifest.strays()) {
            for (String name : some) {
                files.delete(name);
                manifest.forgetStray(name);
            }
        }
    }
}
