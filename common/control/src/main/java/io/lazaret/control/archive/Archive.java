package io.lazaret.control.archive;

import io.lazaret.control.browse.Page;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.ForSource;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.platform.archive.SegmentReader;
import io.lazaret.platform.archive.UnreadableSegment;
import io.lazaret.platform.config.ArchiveProperties;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.store.archive.ArchiveScope;
import io.lazaret.store.archive.Manifest;
import io.lazaret.store.archive.Segment;
import io.lazaret.store.archive.SegmentQuery;
import io.lazaret.store.archive.Segments;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** What the archive holds, and whether it is as it was written. Nothing here shows a record. */
@Service
@MayBrowse
public class Archive {
    /** One call of {@link #verify} ends after so much, so that no request runs long. */
    private static final long BYTES_AT_A_TIME = 1L << 30;

    private static final int SEGMENTS_AT_A_TIME = 200;

    /** The archive's settings, and every source and stream that is in use or has segments. */
    public record Overview(boolean enabled, String place, long retentionSeconds, List<Manifest.Summary> sources) {}

    /** A segment that is missing, changed or does not open. */
    public record Fault(String segment, String fault) {}

    /**
     * What one call has found.
     *
     * @param next the cursor with which to go on, absent once all is checked
     */
    public record Verification(
            int segments,
            long records,
            List<Fault> faults,
            @Nullable String next) {}

    private final LazaretProperties properties;
    private final Scopes scopes;
    private final Manifest manifest;
    private final Segments segments;

    Archive(LazaretProperties properties, Scopes scopes, Manifest manifest, Segments segments) {
        this.properties = properties;
        this.scopes = scopes;
        this.manifest = manifest;
        this.segments = segments;
    }

    @Narrowed(Right.BROWSE)
    public Overview overview() {
        var summaries = new TreeMap<String, Manifest.Summary>();
        scopes.running().forEach(source -> summaries.put(source, new Manifest.Summary(source, 0, 0, 0, 0, null, null)));
        manifest.summaries().forEach(summary -> summaries.put(summary.source(), summary));
        summaries.keySet().removeIf(source -> !Actor.current().may(Right.BROWSE, source));
        ArchiveProperties settings = properties.archive();
        return new Overview(
                settings.enabled(),
                Objects.toString(settings.s3(), "the data folder"),
                settings.retention().toSeconds(),
                List.copyOf(summaries.values()));
    }

    /** Reads the next of a source's segments to their ends, as a replay would. */
    @ForSource(Right.OPERATE)
    public Verification verify(@Nullable String source, @Nullable String cursor) {
        var faults = new ArrayList<Fault>();
        int checked = 0;
        long records = 0;
        long bytes = 0;
        for (Segment segment : manifest.segments(
                SegmentQuery.of(ArchiveScope.all(scopes.source(source))), new Page.Request(cursor, null).after())) {
            try (SegmentReader reader = segments.open(segment)) {
                for (List<TopicBatch.Entry> some : reader.chunks(10_000)) {
                    records += some.size();
                }
            } catch (UnreadableSegment e) {
                // Retention may have taken it since it was listed.
                manifest.fileOf(segment).ifPresent(file -> faults.add(new Fault(file.name(), e.fault())));
            }
            bytes += segment.rawBytes();
            if (++checked == SEGMENTS_AT_A_TIME || bytes >= BYTES_AT_A_TIME) {
                return new Verification(checked, records, faults, Long.toString(segment.id()));
            }
        }
        return new Verification(checked, records, faults, null);
    }
}
