package io.lazaret.platform.config;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.rules.Rulebook;
import io.lazaret.core.schema.TableName;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Everything under {@code lazaret} in the configuration file.
 *
 * @param name the prefix of topics, groups, slots and publications
 * @param dataDir keys and blobs, and the embedded Kafka and store
 * @param masterKey a mounted file with the key that wraps the data keys; without it, one is made in the data folder
 * @param contracts the folder of contract files
 */
@ConfigurationProperties(prefix = "lazaret", ignoreUnknownFields = false)
public record LazaretProperties(
        @DefaultValue("lazaret") String name,
        @DefaultValue("./data") Path dataDir,
        @Nullable Path masterKey,
        @DefaultValue("./contracts") Path contracts,
        @DefaultValue Map<String, UserProperties> users,
        @NestedConfigurationProperty @Nullable SsoProperties sso,
        @DefaultValue Map<String, SourceProperties> sources,
        @DefaultValue Map<String, StreamProperties> streams,
        @DefaultValue Map<String, TargetProperties> targets,
        @NestedConfigurationProperty @DefaultValue TopicProperties topics,
        @NestedConfigurationProperty @DefaultValue ArchiveProperties archive,
        @NestedConfigurationProperty @DefaultValue RetentionProperties retention,
        @NestedConfigurationProperty @DefaultValue RepairProperties repairs,
        @NestedConfigurationProperty @DefaultValue ReconcileProperties reconcile,
        @NestedConfigurationProperty @DefaultValue GateProperties gates,
        @NestedConfigurationProperty @DefaultValue AlertProperties alerts) {

    /** A slot is called {@code <name>_<source>}, and PostgreSQL allows it 63 bytes. */
    private static final int LONGEST_SLOT_NAME = 63;

    public LazaretProperties {
        requireName("lazaret.name", name);
        retention.requireToOutlast(archive);
        sources.keySet().forEach(source -> requireName("The source name", source));
        streams.keySet().forEach(stream -> requireName("The stream name", stream));
        targets.keySet().forEach(target -> requireName("The target name", target));
        sources.forEach((source, settings) -> {
            if (streams.containsKey(source)) {
                throw new IllegalArgumentException(
                        "'%s' names both a source and a stream. Rename one of them.".formatted(source));
            }
            if (name.length() + 1 + source.length() > LONGEST_SLOT_NAME) {
                throw new IllegalArgumentException(
                        "The slot name %s_%s passes PostgreSQL's 63 bytes. Shorten the source's name."
                                .formatted(name, source));
            }
            for (TableOptions options : settings.options()) {
                for (String target : options.targets()) {
                    if (!targets.containsKey(target)) {
                        throw new IllegalArgumentException(
                                "Source %s routes %s to the target '%s', which is not under lazaret.targets. Add it, or mend the name."
                                        .formatted(source, options.table(), target));
                    }
                }
            }
        });
    }

    public SourceProperties source(String source) {
        SourceProperties settings = sources.get(source);
        if (settings == null) {
            throw LazaretException.notFound(
                    "UNKNOWN_SOURCE",
                    "There is no source '%s'. The sources are: %s."
                            .formatted(source, String.join(", ", sources.keySet())));
        }
        return settings;
    }

    public String slotOf(String source) {
        return Objects.requireNonNullElse(source(source).slot(), name + "_" + source);
    }

    public String publicationOf(String source) {
        return Objects.requireNonNullElse(source(source).publication(), name + "_" + source);
    }

    /** A stream needs no entry to take files. */
    public StreamProperties streamOf(String stream) {
        return streams.getOrDefault(stream, new StreamProperties(null, List.of()));
    }

    /** Every source, and every stream that is configured or has a contract. */
    public SortedSet<String> sourcesAndStreams(Rulebook rules) {
        var names = new TreeSet<>(sources.keySet());
        names.addAll(streams.keySet());
        names.addAll(rules.streams());
        return names;
    }

    /** The targets that receive a table, or a stream's events. */
    public Set<String> targetsOf(String source, TableName table) {
        SourceProperties settings = sources.get(source);
        List<String> chosen =
                settings == null ? List.of() : settings.optionsOf(table).targets();
        return new TreeSet<>(chosen.isEmpty() ? targets.keySet() : chosen);
    }

    public boolean isIceberg(String target) {
        TargetProperties settings = targets.get(target);
        return settings != null && settings.iceberg() != null;
    }

    /** What a table is called in every target. */
    public TableName nameInTargets(String source, TableName table) {
        SourceProperties settings = sources.get(source);
        if (settings == null) {
            return table;
        }
        String chosen = settings.optionsOf(table).targetName();
        return chosen != null ? TableName.parse(chosen) : new TableName(source + "_" + table.schema(), table.name());
    }

    private static void requireName(String what, String name) {
        if (!name.matches("[a-z0-9_]+")) {
            throw new IllegalArgumentException(
                    "%s '%s' may hold only lower-case letters, digits and underscores.".formatted(what, name));
        }
    }
}
