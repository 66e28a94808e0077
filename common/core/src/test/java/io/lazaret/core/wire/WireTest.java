package io.lazaret.core.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Barrier;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.CsvLayout;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Hold;
import io.lazaret.core.event.KeyRange;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Operation;
import io.lazaret.core.event.Origin;
import io.lazaret.core.event.Provenance;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class WireTest {
    private static final JsonMapper JACKSON = new JsonMapper();
    private static final int[] AWKWARD =
            "ab 0\"\\/\n\r\t\0\1\37\177é€हि😀{}[],:nul".codePoints().toArray();

    private final Random dice = new Random(1);

    @Test
    void everyMessageComesBackAsItWentAndIsJsonToAnyClient() {
        var writer = new MessageWriter();
        var reader = new MessageReader();
        for (int i = 0; i < 5_000; i++) {
            Message message = aMessage();
            byte[] bytes = writer.write(message);

            assertThat(reader.read(bytes)).isEqualTo(message);
            assertThat(bytes).isEqualTo(Wire.encode(message));
            JsonNode json = JACKSON.readTree(bytes);
            if (message instanceof Change change) {
                assertThat(reader.head(bytes))
                        .isEqualTo(new ChangeHead(
                                change.source(),
                                change.table(),
                                change.schemaVersion(),
                                change.version(),
                                change.operation(),
                                change.image(),
                                change.origin().capturedAt()));
                for (String name : change.key().names()) {
                    assertThat(json.get("primary_key").get(name).stringValue())
                            .isEqualTo(change.key().value(name));
                }
            } else {
                assertThat(reader.head(bytes)).isNull();
            }
        }
    }

    @Test
    void aRecordThatIsCutShortOrForeignIsRefusedWithoutQuotingIt() {
        var reader = new MessageReader();
        for (int i = 0; i < 500; i++) {
            byte[] whole = Wire.encode(aMessage());
            byte[] part = Arrays.copyOf(whole, dice.nextInt(whole.length));
            assertThatThrownBy(() -> reader.read(part))
                    .isInstanceOf(LazaretException.class)
                    .hasNoCause();
        }
        assertThatThrownBy(() -> Wire.decode("{\"format\":2,\"kind\":\"secret\"}".getBytes(UTF_8)))
                .hasMessageContaining("format 1")
                .hasMessageNotContaining("secret");
    }

    @Test
    void keysAreEqualOnlyWhereTheirValuesAre() {
        List<String> names = List.of("a", "b");
        assertThat(new Row(names, new String[] {"1\",\"2", null}).text()).isEqualTo("[\"1\\\",\\\"2\",null]");
        assertThat(new Row(names, new String[] {"", "null"}).text()).isEqualTo("[\"\",\"null\"]");
    }

    private Message aMessage() {
        String source = dice.nextBoolean() ? "shop" : "shop_2";
        var table = new TableName("public", dice.nextBoolean() ? "orders" : "o" + text());
        var version = new Version(dice.nextInt(3), dice.nextLong(Long.MAX_VALUE), dice.nextInt(200), dice.nextInt(2));
        int schema = 1 + dice.nextInt(12);
        var provenance = new Provenance("b" + dice.nextInt(2), dice.nextInt(1000), "blob:x", textOrNull(), time());
        var bytes = new byte[dice.nextInt(20)];
        dice.nextBytes(bytes);
        return switch (dice.nextInt(8)) {
            case 0 -> new Hold(text(), source, table, schema, version, row());
            case 1 -> new Barrier(source, version, time());
            case 2 ->
                new Marker(
                        Marker.Kind.SYNC_ENDED,
                        source,
                        table,
                        schema,
                        version,
                        time(),
                        7,
                        dice.nextBoolean() ? null : new KeyRange(text(), text(), text()));
            case 3 ->
                new RawEvent(
                        source,
                        provenance,
                        dice.nextInt(3) - 1,
                        dice.nextBoolean()
                                ? null
                                : new CsvLayout(List.of(text(), "b"), '\t', dice.nextBoolean(), UTF_8),
                        dice.nextBoolean() ? bytes : text().getBytes(UTF_8),
                        dice.nextBoolean() ? null : RawEvent.Fault.TOO_LARGE);
            case 4 ->
                new Event(source, schema, text(), dice.nextLong(), 1, text(), time(), provenance, row(), textOrNull());
            default ->
                new Change(
                        text(),
                        source,
                        table,
                        schema,
                        oneOf(Operation.values()),
                        version,
                        row(),
                        dice.nextBoolean() ? null : row(),
                        dice.nextBoolean() ? null : row(),
                        oneOf(Change.Image.values()),
                        new Origin(dice.nextLong(), 9, time(), time()),
                        textOrNull());
        };
    }

    private <T> T oneOf(T[] choices) {
        return choices[dice.nextInt(choices.length)];
    }

    private Row row() {
        var values = new String[dice.nextInt(5)];
        Arrays.setAll(values, i -> textOrNull());
        return new Row(
                IntStream.range(0, values.length)
                        .mapToObj(i -> i + (dice.nextInt(4) == 0 ? "_" + text() : ""))
                        .toList(),
                values);
    }

    private Instant time() {
        return Instant.ofEpochSecond(1_800_000_000, dice.nextInt(2) * 1000L);
    }

    private String textOrNull() {
        return dice.nextInt(4) == 0 ? null : text();
    }

    private String text() {
        var text = new StringBuilder();
        for (int i = dice.nextInt(30); i > 0; i--) {
            text.appendCodePoint(dice.nextBoolean() ? 'x' : AWKWARD[dice.nextInt(AWKWARD.length)]);
        }
        return text.toString();
    }
}
