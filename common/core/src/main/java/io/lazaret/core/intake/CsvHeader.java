package io.lazaret.core.intake;

import io.lazaret.core.event.CsvLayout;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The line of a CSV file that names the contract's fields, whatever their case and spacing, below any title. */
@SuppressWarnings("ArrayRecordComponent") // Never compared as a whole.
record CsvHeader(long line, byte[] bytes, CsvLayout layout) {
    /** How much of a file is searched for its header. */
    static final int SEARCHED_BYTES = 256 << 10;

    private static final int SEARCHED_LINES = 100;

    /** Every record carries its header, so that it can be read alone. */
    private static final int LARGEST = 32 << 10;

    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
    private static final Pattern SPELLING = Pattern.compile("[\\s\\p{Z}\\p{Cf}_.-]");

    static CsvHeader find(byte[] head, FileShape shape, Charset charset) throws IOException {
        if (head.length == 0) {
            throw RecordReader.unreadable("it is empty", "Check the export that made it.");
        }
        CsvOptions options = shape.csv();
        Map<String, List<String>> fields = shape.fields().stream().collect(Collectors.groupingBy(CsvHeader::plain));
        CsvHeader best = null;
        for (char delimiter : options.delimiter() == null ? DELIMITERS : List.of(options.delimiter())) {
            var lines = new Lines(new ByteArrayInputStream(head), delimiter, false);
            long last = options.headerLine() == null ? SEARCHED_LINES : options.headerLine();
            for (Lines.Line line = lines.next(); line != null && line.number() <= last; line = lines.next()) {
                String text = new String(line.bytes(), charset);
                boolean padded = isPadded(text, delimiter);
                List<String> cells = Cells.of(text, delimiter, padded);
                if (cells != null && (options.headerLine() == null || line.number() == last)) {
                    var header = new CsvHeader(
                            line.number(),
                            line.bytes(),
                            new CsvLayout(names(cells, fields), delimiter, padded, charset));
                    if (header.named(shape) > (best == null ? 0 : best.named(shape))) {
                        best = header;
                    }
                }
            }
        }
        if (best == null) {
            throw RecordReader.unreadable(
                    "no line at its top names the contract's fields (%s)".formatted(String.join(", ", shape.fields())),
                    "Add a header, or set csv.delimiter, csv.encoding or csv.header_line in the contract.");
        }
        best.requireUsable(shape);
        return best;
    }

    private static boolean isPadded(String header, char delimiter) {
        return header.indexOf(delimiter) >= 0
                && header.replace(delimiter + " ", "").indexOf(delimiter) < 0;
    }

    /** A column that spells a field exactly has it, whatever others come near. */
    private static List<String> names(List<String> cells, Map<String, List<String>> fields) {
        var names = new ArrayList<String>();
        for (String cell : cells) {
            List<String> alike = fields.getOrDefault(plain(cell), List.of());
            names.add(alike.size() == 1 && !cells.contains(alike.get(0)) ? alike.get(0) : cell.strip());
        }
        return names;
    }

    private static String plain(String name) {
        return SPELLING.matcher(Normalizer.normalize(name, Normalizer.Form.NFKC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }

    private long named(FileShape shape) {
        return shape.fields().stream()
                .filter(Set.copyOf(layout.header())::contains)
                .count();
    }

    private void requireUsable(FileShape shape) {
        if (bytes.length > LARGEST) {
            throw RecordReader.unreadable(
                    "its header, on line %d, is longer than %d KiB".formatted(line, LARGEST >> 10),
                    "Leave out the columns that the contract does not name.");
        }
        List<String> names = layout.header();
        var seen = new HashMap<String, Integer>();
        for (int i = 0; i < names.size(); i++) {
            Integer earlier = names.get(i).isEmpty() ? null : seen.put(names.get(i), i);
            if (earlier != null) {
                throw RecordReader.unreadable(
                        "columns %d and %d of its header, on line %d, have the same name"
                                .formatted(earlier + 1, i + 1, line),
                        "Rename or remove one of them.");
            }
        }
        List<String> lacking =
                absent(shape).stream().filter(shape.required()::contains).toList();
        if (!lacking.isEmpty()) {
            throw RecordReader.unreadable(
                    "its header, on line %d, lacks %s, which the contract requires"
                            .formatted(line, String.join(", ", lacking)),
                    "Mend the header, or set csv.delimiter, csv.encoding or csv.header_line in the contract.");
        }
    }

    /** The contract's fields for which the file has no column. */
    List<String> absent(FileShape shape) {
        return shape.fields().stream()
                .filter(field -> !layout.header().contains(field))
                .toList();
    }
}
