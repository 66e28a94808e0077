package io.lazaret.store.delivery;

import io.lazaret.core.version.Version;
import io.lazaret.platform.config.LazaretProperties;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;

/** Asks a target itself how far it has come, since it may have been restored to a point before its last report. */
@Component
public class TargetBarriers {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final TargetAccess targets;

    private final LazaretProperties properties;
    private final TargetProgress progress;

    TargetBarriers(TargetAccess targets, LazaretProperties properties, TargetProgress progress) {
        this.properties = properties;
        this.progress = progress;
        this.targets = targets;
    }

    /** The last barrier that it has had on every partition, or else the origin. */
    public Version of(String target, String source, int partitions) {
        if (properties.isIceberg(target)) {
            // Its offsets are in the store, beside its reports.
            return progress.versionOf(target, source).orElse(Version.ORIGIN);
        }
        List<Version> barriers = targets.ask(
                target,
                PATIENCE,
                jdbc -> jdbc.sql(
                                "select barrier from lazaret.partitions where source = ? and barrier is not null order by barrier")
                        .param(source)
                        .query((row, number) -> Version.fromBytes(row.getBytes(1)))
                        .list());
        return barriers.size() < partitions ? Version.ORIGIN : barriers.get(0);
    }
}
