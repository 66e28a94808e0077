package io.lazaret.validation.route;

import io.lazaret.core.event.Provenance;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.version.Version;
import io.lazaret.store.position.ValidationProgress;
import java.util.HashMap;
import java.util.Map;

/**
 * Knows what capture or intake has sent a second time after a crash. Both send in order and resume no later than where
 * they stopped, so whatever is not beyond the highest seen has been seen.
 */
final class Redeliveries {
    private final String source;
    private final ValidationProgress progress;
    private final Map<Integer, Version> highestVersions = new HashMap<>();
    private final Map<String, Long> lastLines = new HashMap<>();

    Redeliveries(String source, ValidationProgress progress) {
        this.source = source;
        this.progress = progress;
    }

    /** For a streamed change. READs share their floor's version, so they cannot be told this way. */
    boolean repeats(int partition, Version version) {
        Version highest = highestVersions.get(partition);
        if (highest == null) {
            highest = progress.highest(source, partition);
        }
        boolean isNew = version.isAfter(highest);
        highestVersions.put(partition, isNew ? version : highest);
        return !isNew;
    }

    /** A line beyond a hole is not due either: its file is published again from the hole on. */
    boolean isDue(RawEvent event) {
        Provenance provenance = event.provenance();
        long last = lastLines.computeIfAbsent(provenance.batch(), batch -> progress.lastLine(source, batch));
        boolean due = event.previousLine() <= last && last < provenance.line();
        if (due) {
            lastLines.put(provenance.batch(), provenance.line());
        }
        return due;
    }

    Map<Integer, Version> highestVersions() {
        return highestVersions;
    }

    Map<String, Long> lastLines() {
        return lastLines;
    }
}
