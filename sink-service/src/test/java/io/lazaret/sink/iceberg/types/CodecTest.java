package io.lazaret.sink.iceberg.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.core.value.BadValue;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodecTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            boolean                        | boolean        | t
            smallint                       | int            | -32768
            bigint                         | long           | 9007199254740993
            real                           | float          | 1.6777216e+07
            real                           | float          | 1e-45
            real                           | float          | -0
            double precision               | double         | 0.30000000000000004
            double precision               | double         | 5e-324
            double precision               | double         | 9.999999999999999e+22
            double precision               | double         | 1.7976931348623157e+308
            double precision               | double         | 123456789012345
            double precision               | double         | 0.0001
            double precision               | double         | NaN
            double precision               | double         | -Infinity
            numeric(8,2)                   | decimal(8, 2)  | -999999.90
            numeric(38,0)                  | decimal(38, 0) | 99999999999999999999999999999999999999
            numeric(39,0)                  | string         | 1
            numeric(2,-3)                  | string         | 12000
            numeric(3,5)                   | string         | 0.00123
            numeric                        | string         | NaN
            date                           | date           | 0200-06-01 BC
            date                           | date           | 5874897-12-31
            timestamp(3) without time zone | timestamp      | 12000-01-01 00:00:00.001
            timestamp without time zone    | timestamp      | 0044-03-15 23:59:59.999999 BC
            timestamp with time zone       | timestamptz    | 1890-03-04 05:06:07.5+00
            time without time zone         | string         | 24:00:00
            interval                       | string         | 1 mon -2 days
            uuid                           | uuid           | ffffffff-0000-4000-8000-00000000000a
            bytea                          | binary         | \\x00ff
            integer[]                      | list<int>      | {1,NULL}
            text[]                         | list<string>   | {NULL,"NULL","","a b","x\\"y\\\\",é}
            bytea[]                        | list<binary>   | {"\\\\x01"}
            date[]                         | list<date>     | {}
            box[]                          | string         | {(1,1),(0,0);(2,2),(1,1)}
            """)
    void aValueComesBackAsItsOwnText(String type, String icebergType, String text) {
        Codec codec = Codec.of(LakeTypes.of(type), type);

        assertThat(LakeTypes.of(type)).hasToString(icebergType);
        assertThat(LakeTypes.of(LakeTypes.nameOf(LakeTypes.of(type)))).hasToString(icebergType);
        assertThat(codec.print(codec.parse(text))).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            numeric(8,2)             | NaN
            numeric(8,2)             | 1.234
            numeric(8,2)             | 1000000
            integer                  | 2147483648
            real                     | 1e39
            double precision         | 1.5f
            date                     | -infinity
            timestamp with time zone | -infinity
            timestamp with time zone | 294276-12-31 00:00:00+00
            uuid                     | 1-2-3-4-5
            integer[]                | {{1,2},{3,4}}
            integer[]                | [0:1]={5,6}
            """)
    void aValueThatItsColumnCannotHoldIsRefusedWithoutBeingQuoted(String type, String text) {
        assertThatThrownBy(() -> Codec.of(LakeTypes.of(type), type).parse(text))
                .isInstanceOf(BadValue.class)
                .hasMessageNotContaining(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            integer      | bigint           | long
            real         | double precision | double
            numeric(8,2) | numeric(12,2)    | decimal(12, 2)
            numeric(8,2) | numeric(8,3)     | string
            bigint       | numeric(20,0)    | string
            date         | timestamp without time zone | string
            integer[]    | bigint[]         | list<long>
            integer[]    | text[]           | string
            integer[]    | integer          | string
            """)
    void twoTypesMeetInOneThatHoldsBothWhicheverCameFirst(String one, String other, String covering) {
        assertThat(LakeTypes.covering(LakeTypes.of(one), LakeTypes.of(other))).hasToString(covering);
        assertThat(LakeTypes.covering(LakeTypes.of(other), LakeTypes.of(one))).hasToString(covering);
    }
}
