package io.lazaret.capture.check;

import static java.util.Objects.requireNonNull;

import io.lazaret.platform.config.IcebergProperties;
import io.lazaret.platform.config.LazaretProperties;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What would stop an Iceberg target, as far as that shows without its catalog. */
final class LakeCheck {
    private LakeCheck() {}

    static List<Finding> blockers(LazaretProperties properties, String target) {
        IcebergProperties settings =
                requireNonNull(requireNonNull(properties.targets().get(target)).iceberg());
        String subject = "target " + target;
        var findings = new ArrayList<Finding>();
        properties.sources().forEach((source, options) -> {
            if (options.atomic()) {
                findings.add(Finding.blocker(
                        subject,
                        "source %s is atomic, but Iceberg tables get their snapshots one after another, so readers would see parts of transactions."
                                .formatted(source),
                        "Remove atomic from the source, or move this target to an installation of its own."));
            }
        });
        if (settings.isFolder()) {
            Stream.iterate(Path.of(settings.warehouse()).toAbsolutePath(), Objects::nonNull, Path::getParent)
                    .filter(Files::exists)
                    .findFirst()
                    .filter(nearest -> !Files.isDirectory(nearest) || !Files.isWritable(nearest))
                    .ifPresent(nearest -> findings.add(Finding.blocker(
                            subject,
                            "%s is no folder that this user may write to.".formatted(nearest),
                            "Mend its permissions, or choose another iceberg.warehouse.")));
        }
        return findings;
    }
}
