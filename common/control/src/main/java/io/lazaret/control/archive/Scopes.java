package io.lazaret.control.archive;

import io.lazaret.control.operate.KeyRanges;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.KeyBounds;
import io.lazaret.core.event.KeyRange;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.Times;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.archive.ArchiveScope;
import io.lazaret.store.archive.Manifest;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.schema.SchemaRegistry;
import io.lazaret.store.source.SourceTable;
import io.lazaret.store.source.SourceTables;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Checks a requested scope against the sources, their tables and their keys. */
@Component
class Scopes {
    private final LazaretProperties properties;
    private final Contracts contracts;
    private final SchemaRegistry schemas;
    private final SourceTables tables;
    private final KeyRanges ranges;
    private final Manifest manifest;

    Scopes(
            LazaretProperties properties,
            Contracts contracts,
            SchemaRegistry schemas,
            SourceTables tables,
            KeyRanges ranges,
            Manifest manifest) {
        this.properties = properties;
        this.contracts = contracts;
        this.schemas = schemas;
        this.tables = tables;
        this.ranges = ranges;
        this.manifest = manifest;
    }

    /** The sources and streams of today. */
    SortedSet<String> running() {
        return properties.sourcesAndStreams(contracts.current());
    }

    /** Also takes a source that is gone but for its archive. */
    String source(@Nullable String source) {
        if (source == null) {
            throw refusal("Name a source or a stream.");
        }
        if (!running().contains(source)
                && manifest.summaries().stream()
                        .noneMatch(summary -> summary.source().equals(source))) {
            throw LazaretException.notFound(
                    "UNKNOWN_SOURCE",
                    "There is no source or stream '%s'. There are: %s."
                            .formatted(source, String.join(", ", running())));
        }
        return source;
    }

    @Transactional
    ArchiveScope of(ScopeRequest request) {
        String source = source(request.source());
        TableName table = request.table() == null ? null : table(source, request.table());
        Instant from = time("The first time", request.timeFrom());
        Instant to = time("The last time", request.timeTo());
        if (from != null && to != null && from.isAfter(to)) {
            throw refusal("The first time is after the last. Swap them.");
        }
        return new ArchiveScope(source, table, keys(source, table, request.keyFrom(), request.keyTo()), from, to, null);
    }

    private TableName table(String source, String name) {
        return schemas.latest().getOrDefault(source, List.of()).stream()
                .map(TableSchema::table)
                .filter(table -> table.id().equals(name))
                .findFirst()
                .orElseThrow(() -> LazaretException.notFound(
                        "UNKNOWN_TABLE",
                        "%s has never had a table %s. Write it as schema.table.".formatted(source, name)));
    }

    private @Nullable KeyBounds keys(
            String source, @Nullable TableName table, @Nullable String from, @Nullable String to) {
        if (from == null && to == null) {
            return null;
        }
        if (table == null || from == null || to == null) {
            throw refusal("A key range needs a table, and both its first and its last key.");
        }
        SourceTable captured = tables.of(source).stream()
                .filter(candidate -> candidate.name().equals(table) && candidate.refusal() == null)
                .findFirst()
                .orElseThrow(() -> refusal("Only a table that is being captured takes a key range. Use time bounds."));
        KeyRange range = ranges.of(source, captured, from, to);
        return new KeyBounds(
                range,
                schemas.get(source, table, captured.schemaVersion())
                        .column(range.column())
                        .orElseThrow()
                        .type());
    }

    private static @Nullable Instant time(String name, @Nullable String text) {
        if (text == null) {
            return null;
        }
        try {
            Instant time = Times.timestamp(text, ZoneOffset.UTC).truncatedTo(ChronoUnit.MICROS);
            int year = time.atOffset(ZoneOffset.UTC).getYear();
            if (year < 1 || year > 9999) {
                throw refusal(name + " must lie in the years 1 to 9999.");
            }
            return time;
        } catch (BadValue e) {
            throw refusal(name + " " + e.why() + ".");
        }
    }

    static LazaretException refusal(String why) {
        return LazaretException.invalid("BAD_SCOPE", why + " Nothing was started.");
    }
}
