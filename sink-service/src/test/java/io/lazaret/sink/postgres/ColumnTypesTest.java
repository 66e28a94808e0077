package io.lazaret.sink.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnTypesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            integer                        | bigint                         | bigint
            bigint                         | numeric(10,2)                  | numeric
            numeric(8,2)                   | numeric(12,2)                  | numeric(12,2)
            numeric(8,2)                   | numeric(12,3)                  | numeric
            character varying(3)           | character varying(20)          | character varying(20)
            character varying(3)           | character varying              | character varying
            character varying(3)           | text                           | text
            character(3)                   | character(5)                   | text
            timestamp(0) with time zone    | timestamp(3) with time zone    | timestamp(3) with time zone
            timestamp without time zone    | timestamp with time zone       | text
            real                           | double precision               | double precision
            integer                        | double precision               | text
            integer[]                      | bigint[]                       | bigint[]
            integer[]                      | uuid[]                         | text
            integer[]                      | integer                        | text
            """)
    void twoTypesMeetInOneThatChangesNoValueOfEither(String one, String other, String covering) {
        assertThat(ColumnTypes.covering(one, other)).isEqualTo(covering);
        assertThat(ColumnTypes.covering(other, one)).isEqualTo(covering);
    }
}
