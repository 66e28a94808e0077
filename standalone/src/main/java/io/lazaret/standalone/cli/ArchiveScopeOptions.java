package io.lazaret.standalone.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The options that narrow a source's archive. */
@Command
final class ArchiveScopeOptions {
    @Option(names = "--table", paramLabel = "SCHEMA.TABLE", description = "Only this table.")
    private @Nullable String table;

    @Option(
            names = "--key-from",
            paramLabel = "VALUE",
            description = "The lowest value of the table's leading key column.")
    private @Nullable String keyFrom;

    @Option(names = "--key-to", paramLabel = "VALUE", description = "The highest.")
    private @Nullable String keyTo;

    @Option(
            names = "--time-from",
            paramLabel = "TIME",
            description = "The earliest commit at the source, such as 2026-01-31T09:30:00Z.")
    private @Nullable String timeFrom;

    @Option(names = "--time-to", paramLabel = "TIME", description = "The latest.")
    private @Nullable String timeTo;

    ObjectNode body(@Nullable String source) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("source", source)
                .put("table", table)
                .put("key_from", keyFrom)
                .put("key_to", keyTo)
                .put("time_from", timeFrom)
                .put("time_to", timeTo);
    }
}
