package io.lazaret.core.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.core.error.LazaretException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContractParserTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '"', textBlock = """
                    feilds: {} => line 2: 'feilds' is not a key here
                    table: a.b.c => either a stream or a table
                    owner: x => A stream needs 'fields'
                    fields:¶  a: {requird: true} => line 3: 'requird' is not a key here
                    fields:¶  a: {}¶  a: {} => line 4: 'a' is given twice
                    fields:¶  a: {type: number} => line 3: 'number' is no type
                    fields:¶  a: {format: iban} => line 3: 'iban' is no format
                    fields:¶  a: {min: 1} => line 3: min does not apply to the type string
                    fields:¶  a: {type: integer, min: 2, max: 1} => No value lies between
                    fields:¶  a: {type: date, min: 5} => min must be a date
                    fields:¶  a: {pattern: '(?=a)'} => line 3: The pattern is not RE2
                    fields:¶  a: {pattern: '((a{900}){900}){1,900}'} => multiply to over 1000
                    fields:¶  a: {allowed: []} => nothing could pass
                    fields:¶  a: {mask: open} => 'open' is no mask
                    fields:¶  a: {store: false, lookup: true} => can be kept out of the store
                    fields:¶  a: {fields: {b: {store: false}}} => Only a top-level field
                    fields: {a: {store: false}}¶id_field: a => The store needs the id_field
                    fields:¶  a: {code: lower} => capital letters
                    fields:¶  _lz_a: {} => cannot name a column
                    fields:¶  a: {type: list, fields: {b: {}}} => put it under items
                    fields:¶  a: {type: string => This is not YAML
                    fields: &f¶  a: {fields: *f} => contains itself
                    fields: {a: {}}¶timezone: Mars/Base => line 3: 'Mars/Base' is no time zone
                    fields: {a: {}}¶version_field: v => A version belongs to an id
                    fields: {a: {type: decimal}}¶id_field: a => must have the type string or integer
                    fields: {a: {}}¶csv: {date_format: dd/mm/yyyy} => MM is the month
                    fields: {a: {}}¶csv: {timestamp_format: 'dd/MM/yyyy hh:mm'} => does not describe a whole timestamp
                    fields: {a: {}}¶rules:¶  - {code: X, must: b > 0} => line 4: The rule reads 'b'
                    fields: {a: {}}¶rules:¶  - {code: X, must: 'a >'} => line 4: The expression cannot be used
                    fields: {a: {}}¶rules:¶  - code: X¶    must: !has(a) => line 5: YAML takes a leading !
                    fields: {a: {}}¶rules:¶  - code: X¶    must: ! has(a) => line 5: YAML takes a leading !
                    fields: {a: {}}¶rules:¶  - {code: X} => needs 'must'
                    fields: {a: {}}¶owner: x¶rules:¶  - {code: X, must: has(a), action: drop} => add 'accepted_by'
                    fields: {a: {}}¶rules:¶  - {code: X, must: has(a), action: drop, accepted_by: lead} => Give the contract an 'owner'
                    """)
    void aMistakeIsNamedWithItsFileAndLine(String rest, String message) {
        assertThatThrownBy(() -> ContractParser.parse("orders.yaml", "stream: orders\n" + rest.replace('¶', '\n')))
                .isInstanceOf(LazaretException.class)
                .hasMessageStartingWith("orders.yaml, line ")
                .hasMessageContaining(message);
    }

    @Test
    void aTablesSubjectStaysInTheStore() {
        assertThatThrownBy(() -> ContractParser.parse(
                        "orders.yaml", "table: shop.public.orders\nsubject_field: a\nfields: {a: {store: false}}"))
                .hasMessageContaining("line 2: An erasure finds held records by this field");
    }

    @Test
    void theFactTableHasTheDeclaredFieldsAndThenTheImpliedOnes() {
        Contract contract = ContractParser.parse("orders.yaml", """
                \uFEFFstream: orders
                id_field: event_id
                version_field: revision
                fields:
                  net: &money {type: decimal, scale: 2}
                  gross: {<<: *money, min: 0}
                  note:
                  lines: {items: {fields: {sku: {}}}}
                """);

        assertThat(contract.factColumns())
                .extracting(column -> column.name() + " " + column.type())
                .containsExactly(
                        "net numeric", "gross numeric", "note text", "lines jsonb", "event_id text", "revision bigint");
    }
}
