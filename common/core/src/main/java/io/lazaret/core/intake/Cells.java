package io.lazaret.core.intake;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** The cells of one CSV record. */
final class Cells {
    private record Dialect(char delimiter, boolean padded) {
        CSVFormat format() {
            return CSVFormat.RFC4180
                    .builder()
                    .setDelimiter(delimiter)
                    .setIgnoreSurroundingSpaces(padded)
                    .get();
        }
    }

    private static final Map<Dialect, CSVFormat> FORMATS = new ConcurrentHashMap<>();

    private Cells() {}

    /** Null where the quotes are broken. */
    static @Nullable List<String> of(String record, char delimiter, boolean padded) {
        CSVFormat format = FORMATS.computeIfAbsent(new Dialect(delimiter, padded), Dialect::format);
        try (CSVParser parser = CSVParser.parse(record, format)) {
            Iterator<CSVRecord> records = parser.iterator();
            List<String> cells =
                    records.hasNext() ? Arrays.asList(records.next().values()) : List.of();
            return records.hasNext() ? null : cells;
        } catch (IOException | UncheckedIOException e) {
            return null;
        }
    }
}
