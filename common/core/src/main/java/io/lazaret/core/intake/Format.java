package io.lazaret.core.intake;

import io.lazaret.core.error.LazaretException;
import java.util.Locale;

/** How a file divides into records. Either may be gzipped. */
public enum Format {
    CSV("text/csv"),
    JSON_LINES("application/x-ndjson");

    private final String mediaType;

    Format(String mediaType) {
        this.mediaType = mediaType;
    }

    public String mediaType() {
        return mediaType;
    }

    public static Format ofFileName(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return switch (plain.substring(plain.lastIndexOf('.') + 1)) {
            case "csv", "tsv" -> CSV;
            case "jsonl", "ndjson", "json" -> JSON_LINES;
            default ->
                throw LazaretException.invalid(
                        "UNKNOWN_FORMAT",
                        "The name '%s' does not tell the file's format, so nothing was read. End it in .csv, .tsv, .jsonl or .ndjson, with or without .gz."
                                .formatted(name));
        };
    }
}
