package io.lazaret.core.event;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyBoundsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bigint                      | 9          | 100        | 10                     | true
            bigint                      | 9          | 100        | 9                      | true
            bigint                      | 9          | 100        | 100                    | true
            bigint                      | 9          | 100        | 1000                   | false
            bigint                      | -5         | 5          | -6                     | false
            bigint                      | 1          | 5          | three                  | false
            numeric(6,2)                | 1.0        | 1.5        | 1.50                   | true
            numeric                     | 1          | Infinity   | NaN                    | false
            numeric                     | 1          | NaN        | Infinity               | true
            date                        | 0044-03-15 BC | 2026-01-01 | 0001-01-01 BC       | true
            date                        | 2026-01-01 | infinity   | 12026-01-01            | true
            timestamp with time zone    | 2026-01-01 00:00:00+00 | 2026-01-01 00:00:01+00 | 2026-01-01 00:00:00.5+00 | true
            timestamp without time zone | 2026-01-01 00:00:00    | 2026-01-01 00:00:01    | 2026-01-01 00:00:01.5    | false
            text                        | A          | Z          | a                      | false
            text                        | a          | \uFFFD     | \uD83D\uDE00           | false
            uuid | 00000000-0000-0000-0000-000000000000 | 90000000-0000-0000-0000-000000000000 | a0000000-0000-0000-0000-000000000000 | false
            """)
    void keysAreOrderedAsPostgresOrdersThem(String type, String from, String to, String key, boolean inside) {
        Predicate<Row> matcher = new KeyBounds(new KeyRange("id", from, to), type).matcher();

        assertThat(matcher.test(new Row(List.of("id"), new String[] {key}))).isEqualTo(inside);
    }
}
