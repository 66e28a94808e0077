package io.lazaret.core.erasure;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.lazaret.core.contract.Contract;
import io.lazaret.core.contract.ContractParser;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Operation;
import io.lazaret.core.event.Origin;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.event.Row;
import io.lazaret.core.intake.FileText;
import io.lazaret.core.intake.Format;
import io.lazaret.core.intake.RecordReader;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.core.wire.Wire;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErasedTest {
    private static final TableName ORDERS = new TableName("public", "orders");
    private static final TableName VISITS = new TableName("public", "visits");
    private static final TableName SALES = TableName.ofStream("sales");
    private static final Contract BY_BUYER =
            ContractParser.parse("t.yaml", "table: shop.public.*\nsubject_field: buyer\n");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            string  | ann@example.org | JSON_LINES | {"buyer": "ann@example.org"}                | true
            string  | ann@example.org | JSON_LINES | {"buyer": "\\u0061nn@example.org"}          | true
            string  | ann@example.org | JSON_LINES | {"buyer": "joann@example.org"}              | false
            string  | ann@example.org | JSON_LINES | {"buyer": "bob", "note": "ann@example.org"} | false
            string  | ann@example.org | JSON_LINES | {"byer": "ann@example.org", "note           | true
            string  | ann@example.org | CSV        | a note, with a comma,ann@example.org        | true
            string  | Zoë "Z" Lee     | CSV        | n,"Zoë ""Z"" Lee"                           | true
            string  | a/b             | JSON_LINES | {"buyer": "a\\/b"}                          | true
            string  | 042             | CSV        | n,42                                        | false
            string  | 42              | JSON_LINES | {"buyer": 42}                               | true
            integer | 1234500         | JSON_LINES | {"buyer": 1.2345E6}                         | true
            integer | 42              | CSV        | `n, 042`                                    | true
            integer | 42              | JSON_LINES | {"buyer":42, "note                          | true
            integer | 42              | JSON_LINES | {"buyer":7, "count":42, "note               | false
            integer | 42              | CSV        | n,42,one too many                           | true
            integer | 42              | CSV        | 42,7,one too many                           | false
            integer | 42              | JSON_LINES | {"buyer": null}                             | false
            """)
    void aSubjectIsFoundHoweverItIsSpelled(String type, String subject, Format format, String record, boolean found)
            throws IOException {
        Contract contract = stream(type);
        Erasable erasable = Erasable.of(SALES, "buyer", subject);
        RawEvent event = read(((format == Format.CSV ? "note,buyer\n" : "") + record).getBytes(UTF_8), format, contract)
                .get(0);

        assertThat(erased(erasable, true, contract).covers(event)).isEqualTo(found);
        if (found) {
            assertThat(List.of(event.bytes(), Wire.encode(event))).allMatch(Needle.of(erasable)::mayBeIn);
        }
    }

    @Test
    void aRowIsErasedInTheVersionsThatNameTheSubject() {
        Erased erased = erased(Erasable.of(ORDERS, "buyer", "ann"), true, BY_BUYER);
        Change others = change(ORDERS, "bob", "cy");

        assertThat(erased.remainderOf(change(ORDERS, "bob", "ann"))).isNull();
        assertThat(erased.remainderOf(others)).isSameAs(others);
        assertThat(erased.remainderOf(change(ORDERS, "ann", "bob"))).isEqualTo(change(ORDERS, null, "bob"));
        assertThat(erased.remainderOf(change(ORDERS, "ann", null))).isEqualTo(change(ORDERS, null, null));
    }

    @Test
    void aSubjectStaysErasedThroughChangesOfTheContracts() {
        Erasable ann = Erasable.of(ORDERS, "buyer", "ann");

        assertThat(erased(ann, true, BY_BUYER).covers(change(VISITS, null, "ann")))
                .isTrue();
        assertThat(erased(ann, true, Contract.NONE).covers(change(ORDERS, null, "ann")))
                .isTrue();
        assertThat(erased(ann, true, Contract.NONE).watches(VISITS)).isFalse();
    }

    @Test
    void aKeyIsErasedInOneTableWithItsDeletionsAndHolds() {
        Erased erased = erased(Erasable.of(ORDERS, "id", "1"), false, BY_BUYER);

        assertThat(List.of(
                        change(ORDERS, null, "bob"),
                        change(ORDERS, "bob", null),
                        change(ORDERS, null, "bob").withheld()))
                .allMatch(erased::covers);
        assertThat(erased.covers(change(VISITS, null, "1"))).isFalse();
    }

    @Test
    void blankedRecordsLeaveTheOthersOnTheirLines() throws IOException {
        var random = new Random(8);
        Contract contract = stream("string");
        for (int round = 0; round < 200; round++) {
            var text = new StringBuilder("note,buyer\n");
            for (int i = 0; i < 8; i++) {
                String end = List.of("\n", "\r\n", "\r", "\n\n").get(random.nextInt(4));
                text.append(random.nextBoolean() ? "\"é" + end + "x\"" : "n")
                        .append(random.nextBoolean() ? ",ann" : ",bob")
                        .append(end);
            }
            byte[] file = text.toString().getBytes(random.nextBoolean() ? UTF_8 : UTF_16);
            var lengths = new HashMap<Long, Integer>();
            var others = new ArrayList<String>();
            for (RawEvent event : read(file, Format.CSV, contract)) {
                if (describe(event).endsWith("ann")) {
                    lengths.put(event.provenance().line(), event.bytes().length);
                } else {
                    others.add(describe(event));
                }
            }
            var blanked = new ByteArrayOutputStream();

            FileText.of(new ByteArrayInputStream(file)).copyBlanking(lengths, blanked, () -> {});

            assertThat(blanked.toString(UTF_8)).doesNotContain("ann");
            assertThat(read(blanked.toByteArray(), Format.CSV, contract))
                    .map(ErasedTest::describe)
                    .isEqualTo(others);
        }
    }

    private static String describe(RawEvent event) {
        return event.provenance().line() + " " + new String(event.bytes(), UTF_8);
    }

    private static Contract stream(String type) {
        return ContractParser.parse(
                "s.yaml",
                "stream: sales\nsubject_field: buyer\nfields: {note: {type: string}, buyer: {type: %s}}\n"
                        .formatted(type));
    }

    private static List<RawEvent> read(byte[] file, Format format, Contract contract) throws IOException {
        var events = new ArrayList<RawEvent>();
        try (RecordReader reader = RecordReader.open(new ByteArrayInputStream(file), format, contract.fileShape())) {
            for (RecordReader.FileRecord record = reader.next(); record != null; record = reader.next()) {
                events.add(record.toEvent("sales", "batch", "blob:file", null, Instant.EPOCH));
            }
        }
        return events;
    }

    private static Erased erased(Erasable erasable, boolean ofSubject, Contract contract) {
        return new Erased(List.of(Mark.of(erasable, ofSubject, ErasedTest::hash)), ErasedTest::hash, table -> contract);
    }

    private static HashCode hash(String text) {
        return Hashing.sha256().hashString(text, UTF_8);
    }

    private static Change change(TableName table, String before, String after) {
        return new Change(
                "e",
                "shop",
                table,
                1,
                after == null ? Operation.DELETE : Operation.UPDATE,
                Version.ORIGIN,
                new Row(List.of("id"), new String[] {"1"}),
                row(before),
                row(after),
                Change.Image.EXACT,
                new Origin(0, 0, Instant.EPOCH, Instant.EPOCH),
                null);
    }

    private static Row row(String buyer) {
        return buyer == null ? null : new Row(List.of("id", "buyer"), new String[] {"1", buyer});
    }
}
