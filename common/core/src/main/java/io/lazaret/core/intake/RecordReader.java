package io.lazaret.core.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.CsvLayout;
import io.lazaret.core.event.Provenance;
import io.lazaret.core.event.RawEvent;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of a file one by one, each as its own bytes. A bad record comes out like any other, for {@link
 * EventParser} to judge. Only a file that cannot be divided into records at all is refused, as {@code UNREADABLE_FILE}.
 */
public final class RecordReader implements Closeable {
    public static final int LARGEST_RECORD = 1 << 20;

    /** It holds for a gzipped file once unpacked, too. */
    public static final long LARGEST_FILE = 16L << 30;

    /** One record of a file. */
    @SuppressWarnings("ArrayRecordComponent") // Handed on at once, and never compared.
    public record FileRecord(
            long line,
            long previousLine,
            byte[] bytes,
            @Nullable CsvLayout csv,
            RawEvent.@Nullable Fault fault) {
        public RawEvent toEvent(
                String stream, String batch, String batchUri, @Nullable String checksum, Instant receivedAt) {
            return new RawEvent(
                    stream,
                    new Provenance(batch, line, batchUri, checksum, receivedAt),
                    previousLine,
                    csv,
                    bytes,
                    fault);
        }
    }

    private static final byte[] ZIP = {'P', 'K', 3, 4};

    private final InputStream in;
    private final Lines lines;
    private final @Nullable CsvHeader header;
    private final List<String> notices = new ArrayList<>();
    private Lines.@Nullable Line ahead;
    private long previousLine = -1;

    private RecordReader(InputStream file, Format format, FileShape shape) throws IOException {
        FileText text = FileText.of(file);
        in = text.in();
        if (FileText.startsWith(in, ZIP)) {
            throw unreadable("it is a ZIP archive or a workbook", "Unpack it, or save the sheet as CSV.");
        }
        if (format == Format.CSV) {
            header = CsvHeader.find(
                    FileText.peek(in, CsvHeader.SEARCHED_BYTES),
                    shape,
                    text.marked() ? UTF_8 : shape.csv().encoding());
            lines = new Lines(in, header.layout().delimiter(), header.layout().padded());
            skipTo(header, shape);
        } else {
            header = null;
            lines = new Lines(in, Lines.NO_DELIMITER, false);
        }
        ahead = nextRecord();
        if (header == null && ahead != null) {
            requireJsonLines(ahead);
        }
    }

    /** The reader closes the stream. */
    public static RecordReader open(InputStream file, Format format, FileShape shape) throws IOException {
        try {
            return new RecordReader(file, format, shape);
        } catch (IOException e) {
            file.close();
            throw explained(e);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Null after the last. Blank rows, and a header that comes again, are no records. */
    public @Nullable FileRecord next() throws IOException {
        Lines.Line line = ahead;
        if (line == null) {
            return null;
        }
        try {
            ahead = nextRecord();
        } catch (IOException e) {
            throw explained(e);
        }
        var record = new FileRecord(
                line.number(), previousLine, line.bytes(), header == null ? null : header.layout(), faultOf(line));
        previousLine = line.number();
        return record;
    }

    private Lines.@Nullable Line nextRecord() throws IOException {
        Lines.Line line = lines.next();
        while (line != null && !isRecord(line)) {
            line = lines.next();
        }
        return line;
    }

    private RawEvent.@Nullable Fault faultOf(Lines.Line line) {
        if (line.cutShort()) {
            return RawEvent.Fault.TOO_LARGE;
        }
        return ahead == null && header != null && TotalRows.isOne(line.bytes(), header.layout())
                ? RawEvent.Fault.TOTAL_ROW
                : null;
    }

    /** What the sender should know about the way the file was read. */
    public List<String> notices() {
        return List.copyOf(notices);
    }

    private void skipTo(CsvHeader found, FileShape shape) throws IOException {
        int titles = 0;
        for (Lines.Line line = lines.next(); line != null && line.number() < found.line(); line = lines.next()) {
            titles += isRecord(line) ? 1 : 0;
        }
        if (titles > 0) {
            notices.add(
                    "The header is on line %d. What stands above it was taken for a title.".formatted(found.line()));
        }
        if (!found.absent(shape).isEmpty()) {
            notices.add("The file has no column for %s, which is NULL in every record."
                    .formatted(String.join(", ", found.absent(shape))));
        }
    }

    private boolean isRecord(Lines.Line line) {
        int delimiter = header == null ? ' ' : header.layout().delimiter();
        int quotes = 0;
        for (byte next : line.bytes()) {
            quotes = next == '"' ? quotes + 1 : 0;
            boolean emptyCell = header != null && next == '"' && quotes <= 2;
            if (next != ' ' && next != '\t' && next != delimiter && !emptyCell) {
                return header == null || !Arrays.equals(line.bytes(), header.bytes());
            }
        }
        return line.cutShort();
    }

    private static void requireJsonLines(Lines.Line first) {
        if (Set.of("[", "{", "[{").contains(new String(first.bytes(), UTF_8).strip())) {
            throw unreadable(
                    "it is one JSON document over many lines, and not one object a line",
                    "Convert it, for example with jq -c '.[]'.");
        }
    }

    /** A fault of the file is refused for good. Any other is handed back, since it may pass. */
    private static IOException explained(IOException failure) {
        if (failure instanceof ZipException || failure instanceof EOFException) {
            throw unreadable("its gzip data is damaged or cut short", "Send the whole file again.");
        }
        if (failure instanceof CharacterCodingException) {
            throw unreadable("it begins as UTF-16 and does not go on so", "Save it as UTF-8.");
        }
        return failure;
    }

    public static LazaretException tooLarge() {
        return new LazaretException(
                LazaretException.Kind.TOO_LARGE,
                "FILE_TOO_LARGE",
                "The file passes %d GiB, packed or unpacked. None of its records was taken. Split it."
                        .formatted(LARGEST_FILE >> 30));
    }

    static LazaretException unreadable(String why, String remedy) {
        return LazaretException.invalid(
                "UNREADABLE_FILE",
                "The file cannot be read: %s. None of its records was taken. %s".formatted(why, remedy));
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
