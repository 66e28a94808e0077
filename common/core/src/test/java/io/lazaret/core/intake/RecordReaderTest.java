package io.lazaret.core.intake;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.RawEvent;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordReaderTest {
    private static final FileShape ORDERS = shape(CsvOptions.DEFAULT);
    private static final String FIRST = "{\"order_id\":\"1\",\"note\":\"café \"}";
    private static final String SECOND = "{\"order_id\":\"2\",\"note\":null}";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "order_id,note\n1,café \n2,\n",
                "order_id,note\r\n1,café \r\n2,",
                "order_id,note\r1,café \r2,\r",
                "\uFEFF\"order_id\",\"note\"\n\"1\",\"café \"\n\"2\",\"\"\n",
                "order_id, \"note\"\n1, \"café \"\n2, \n",
                "sep=;\norder_id;note\n1;café \n2;\n",
                " Order ID \tNOTE\n1\tcafé \n2\t\n",
                "Orders, \"final\"\nnote\n\nOrderId|Note\n1|café \n2|\n",
                "order_id,note,,\n\n1,café ,,\n,,,\n \n\"\",\"\"\n2,\n\n",
                "order_id,note\n1,café \norder_id,note\n2,\n"
            })
    void aFileAsPeopleSaveItReadsLikeACleanOne(String file) throws IOException {
        assertThat(read(file.getBytes(UTF_8), Format.CSV, ORDERS)).containsExactly(FIRST, SECOND);
    }

    @Test
    void gzipAndUtf16AreKnownByTheirFirstBytes() throws IOException {
        byte[] wide = "\uFEFForder_id\tnote\r\n1\tcafé \r\n2\t\r\n".getBytes(UTF_16LE);
        assertThat(read(wide, Format.CSV, ORDERS)).containsExactly(FIRST, SECOND);
        assertThat(read(gzip(FIRST + "\n" + SECOND), Format.JSON_LINES, ORDERS)).containsExactly(FIRST, SECOND);
    }

    @Test
    void anotherEncodingIsNeverGuessed() throws IOException {
        byte[] file = "order_id,note\n1,café \n2,\n".getBytes(ISO_8859_1);
        assertThat(read(file, Format.CSV, ORDERS))
                .satisfiesExactly(
                        first -> assertThat(first).contains("csv.encoding"),
                        second -> assertThat(second).isEqualTo(SECOND));
        assertThat(read(file, Format.CSV, shape(new CsvOptions(null, ISO_8859_1, null))))
                .containsExactly(FIRST, SECOND);
    }

    @Test
    void aBrokenLineCostsOnlyItself() throws IOException {
        String file =
                "order_id,note\n1,\"cut sho\n2,\"two\r\nlines, \"\"quoted\"\"\"\n3\n4,a,b\n5,12\" pipe\n6,\0\n7,\"never closed\n8,last";
        var records = records(file.getBytes(UTF_8), Format.CSV, ORDERS);

        assertThat(records)
                .extracting(record -> record.provenance().line())
                .containsExactly(2L, 3L, 5L, 6L, 7L, 8L, 9L, 10L);
        assertThat(records.get(0).bytes()).asString(UTF_8).isEqualTo("1,\"cut sho");
        assertThat(records)
                .map(record -> EventParser.parse(record) instanceof Parsed.Document document
                        ? document.fields().get("note").stringValue()
                        : "held")
                .containsExactly(
                        "held", "two\r\nlines, \"quoted\"", "held", "held", "12\" pipe", "held", "held", "last");
    }

    @Test
    void aRowOfSumsIsMarkedOnlyAtTheEnd() throws IOException {
        assertThat(records("order_id,note\nTotal,3\n1,4\nTotal:,\"1,207.50\"\n\n".getBytes(UTF_8), Format.CSV, ORDERS))
                .extracting(RawEvent::fault)
                .containsExactly(null, null, RawEvent.Fault.TOTAL_ROW);
        assertThat(records("order_id,note\nTotal,a customer".getBytes(UTF_8), Format.CSV, ORDERS))
                .extracting(RawEvent::fault)
                .containsOnlyNulls();
    }

    @Test
    void aColumnThatSpellsTheFieldExactlyHasIt() throws IOException {
        assertThat(read("_note,order_id,note,note %\na,1,b,c".getBytes(UTF_8), Format.CSV, ORDERS))
                .containsExactly("{\"_note\":\"a\",\"order_id\":\"1\",\"note\":\"b\",\"note %\":\"c\"}");
    }

    @Test
    void aRecordOverTheLimitIsCutAndTheNextIsWhole() throws IOException {
        String file = "{\"note\":\"" + "x".repeat(3 * RecordReader.LARGEST_RECORD) + "\"}\r\n" + SECOND;
        var records = records(file.getBytes(UTF_8), Format.JSON_LINES, ORDERS);

        assertThat(records).extracting(RawEvent::fault).containsExactly(RawEvent.Fault.TOO_LARGE, null);
        assertThat(records.get(1).provenance().line()).isEqualTo(2);
        assertThat(records.get(1).bytes()).asString(UTF_8).isEqualTo(SECOND);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"a\":\"secret\",\"a\":2}",
                "{\"b\":{\"a\":\"secret\",\"a\":2}}",
                "{\"a\":\"secret",
                "{\"a\":secret}",
                "[\"secret\"]",
                "{\"a\":1} secret",
                "{\"a\":1}{\"a\":2}",
                "{\"a\":\"secret\0\"}",
                "{\"a\":[\"secret\\u0000\"]}",
                "{\"\\ud800\":\"secret\"}",
                "{\"a\":\"secret\377\"}",
                "{\"a\":1e999999}",
                "{\"a\":NaN}",
                "{\"a\":[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]}"
            })
    void badJsonIsMalformedAndIsNotQuoted(String line) throws IOException {
        assertThat(read(line.getBytes(ISO_8859_1), Format.JSON_LINES, ORDERS))
                .singleElement()
                .asString()
                .startsWith("MALFORMED_JSON")
                .doesNotContain("secret");
    }

    @Test
    void numbersKeepEveryDigit() throws IOException {
        String line = "{\"a\":12345678901234567890123,\"b\":0.10,\"c\":1234567890.12345678901234567890}";
        assertThat(read(line.getBytes(UTF_8), Format.JSON_LINES, ORDERS)).containsExactly(line);
    }

    @Test
    void aFileThatCannotBeDividedIsRefusedWithItsCause() throws IOException {
        assertRefused("1,secret\n".getBytes(UTF_8), Format.CSV, "csv.header_line");
        assertRefused("note\nsecret\n".getBytes(UTF_8), Format.CSV, "lacks order_id");
        assertRefused("order_id,order_id\n".getBytes(UTF_8), Format.CSV, "columns 1 and 2");
        assertRefused("PK\3\4".getBytes(UTF_8), Format.CSV, "workbook");
        assertRefused("[\n{\"a\":1}\n]".getBytes(UTF_8), Format.JSON_LINES, "one object a line");
        byte[] packed = gzip(FIRST);
        assertRefused(Arrays.copyOf(packed, packed.length - 3), Format.JSON_LINES, "cut short");
    }

    @Test
    void aSketchTellsHowMuchTwoFilesShare() {
        var monday = new Sketch();
        var again = new Sketch();
        long[] records = new Random(1).longs(110_000).toArray();
        Arrays.stream(records, 0, 100_000).forEach(monday::add);
        Arrays.stream(records, 90_000, 110_000).forEach(again::add);

        assertThat(again.shareIn(monday)).isBetween(0.4, 0.6);
        assertThat(Sketch.of(monday.hashes()).shareIn(again)).isBetween(0.05, 0.15);
    }

    private static void assertRefused(byte[] file, Format format, String cause) {
        assertThatThrownBy(() -> records(file, format, ORDERS))
                .isInstanceOf(LazaretException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("secret");
    }

    private static FileShape shape(CsvOptions options) {
        return new FileShape(options, List.of("order_id", "note"), Set.of("order_id"));
    }

    private static List<String> read(byte[] file, Format format, FileShape shape) throws IOException {
        return records(file, format, shape).stream()
                .map(EventParser::parse)
                .map(parsed -> parsed instanceof Parsed.Malformed bad
                        ? bad.code() + " " + bad.why()
                        : ((Parsed.Document) parsed).fields().toString())
                .toList();
    }

    private static List<RawEvent> records(byte[] file, Format format, FileShape shape) throws IOException {
        var records = new ArrayList<RawEvent>();
        try (var reader = RecordReader.open(new ByteArrayInputStream(file), format, shape)) {
            for (var record = reader.next(); record != null; record = reader.next()) {
                records.add(record.toEvent("orders", "batch", "blob:x", null, Instant.EPOCH));
            }
        }
        return records;
    }

    private static byte[] gzip(String text) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(text.getBytes(UTF_8));
        }
        return packed.toByteArray();
    }
}
