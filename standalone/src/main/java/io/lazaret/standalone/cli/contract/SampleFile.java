package io.lazaret.standalone.cli.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.intake.CsvOptions;
import io.lazaret.core.intake.FileShape;
import io.lazaret.core.intake.Format;
import io.lazaret.core.intake.RecordReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;

/** A file of records on this machine, read as intake would read it. */
record SampleFile(Path path) {
    private static final int LINES_SEARCHED_FOR_A_HEADER = 50;

    /** A line of a CSV file, divided at one of the possible delimiters. */
    private record Split(char delimiter, List<String> cells) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isBlank()).count();
        }
    }

    Format format() {
        return Format.ofFileName(path.toString());
    }

    /** Offers each record for as long as the visitor wants more, and returns the reader's notices. */
    List<String> read(FileShape shape, Predicate<RawEvent> visitor) {
        return read(format(), shape, visitor);
    }

    /** With no contract to name the fields, the header is the first of the lines that have most cells filled. */
    FileShape guessShape() {
        List<String> lines = new ArrayList<>();
        var unknown = new FileShape(CsvOptions.DEFAULT, List.of(), Set.of());
        if (format() != Format.CSV) {
            return unknown;
        }
        read(
                Format.JSON_LINES,
                unknown,
                line -> lines.add(new String(line.bytes(), UTF_8)) && lines.size() < LINES_SEARCHED_FOR_A_HEADER);
        return Stream.of(',', ';', '\t', '|')
                .flatMap(delimiter -> header(lines, delimiter).stream())
                .max(Comparator.comparingLong(Split::filled))
                .map(header -> new FileShape(
                        new CsvOptions(header.delimiter(), UTF_8, null),
                        header.cells().stream()
                                .map(String::strip)
                                .filter(name -> !name.isEmpty())
                                .toList(),
                        Set.of()))
                .orElse(unknown);
    }

    /** Only lines as wide as most are count, so that one with many commas in its text does not win. */
    private static Optional<Split> header(List<String> lines, char delimiter) {
        return lines.stream()
                .flatMap(line -> split(line, delimiter).stream())
                .collect(Collectors.groupingBy(split -> split.cells().size(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .max(Comparator.<List<Split>>comparingInt(List::size)
                        .thenComparingInt(alike -> alike.get(0).cells().size()))
                .flatMap(alike -> alike.stream().max(Comparator.comparingLong(Split::filled)));
    }

    private static Optional<Split> split(String line, char delimiter) {
        try (CSVParser parser = CSVParser.parse(
                line, CSVFormat.DEFAULT.builder().setDelimiter(delimiter).get())) {
            return parser.stream().findFirst().map(record -> new Split(delimiter, record.toList()));
        } catch (IOException | UncheckedIOException e) {
            // Part of a cell that runs over several lines, which no header is.
            return Optional.empty();
        }
    }

    private List<String> read(Format format, FileShape shape, Predicate<RawEvent> visitor) {
        Instant now = Instant.now();
        try (RecordReader reader = RecordReader.open(Files.newInputStream(path), format, shape)) {
            RecordReader.FileRecord record = reader.next();
            while (record != null && visitor.test(record.toEvent("sample", "sample", path.toString(), null, now))) {
                record = reader.next();
            }
            return reader.notices();
        } catch (IOException e) {
            throw LazaretException.invalid(
                    "UNREADABLE_FILE",
                    "%s cannot be read (%s). Check the path and its permissions."
                            .formatted(path, e.getClass().getSimpleName()));
        }
    }
}
