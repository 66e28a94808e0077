package io.lazaret.core.intake;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ContentHashTest {
    private static final Map<String, String> TYPES = Map.of("total", "numeric", "lines", "jsonb", "note", "text");

    @Test
    void equalValuesHaveOneHashHoweverTheyAreSpelled() {
        assertThat(hash("total", "1.50", "lines", "{\"a\":1.0,\"b\":[null]}", "note", null))
                .isEqualTo(hash("lines", "{\"b\":[null],\"a\":1}", "total", "1.5"));
    }

    @Test
    void otherValuesHaveAnother() {
        assertThat(List.of(
                        hash("total", "10"),
                        hash("total", "1"),
                        hash("note", "1"),
                        hash("note", "1.0"),
                        hash("note", ""),
                        hash("note", null),
                        hash("lines", "[1,2]"),
                        hash("lines", "[2,1]")))
                .doesNotHaveDuplicates();
    }

    private static String hash(String... namesAndValues) {
        List<String> names = IntStream.range(0, namesAndValues.length / 2)
                .mapToObj(i -> namesAndValues[2 * i])
                .toList();
        var values = new String[names.size()];
        Arrays.setAll(values, i -> namesAndValues[2 * i + 1]);
        return new ContentHash(names.stream()
                        .map(name -> new Column(name, "", TYPES.get(name), true))
                        .toList())
                .of(new Row(names, values));
    }
}
