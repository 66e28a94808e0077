package io.lazaret.core.draft;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.core.contract.ContractParser;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Typing;
import io.lazaret.core.rules.Verdict;
import io.lazaret.core.value.JsonValues;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class DraftTest {
    private static String suggest(Typing typing, IntFunction<String> record) {
        var suggestion = new Suggestion(typing);
        IntStream.range(0, 100)
                .forEach(i -> suggestion.see((ObjectNode) JsonValues.tree(JsonValues.parse(record.apply(i)))));
        String yaml = suggestion.forStream("orders").yaml();
        ContractParser.parse("draft", yaml);
        return yaml;
    }

    @Test
    void aCellGetsATypeOnlyIfEveryOneHasIt() {
        String yaml = suggest(Typing.TEXT, i ->
                """
                {"Invoice No": "%s", "zip": "0%d", "price": "%s", "net": "1,5", "at": "2026-01-01 08:00", "mail": "%s"}""".formatted(i == 7 ? "C1" : "1", i, i == 7 ? "0.5" : "1", i == 7 ? "nobody" : "kept@example.com"));

        assertThat(yaml)
                .contains("\"Invoice No\": {type: string, required: true}  # all but 1 are numbers")
                .contains("zip: {type: string")
                .contains("price: {type: decimal, required: true, min: 0}")
                .contains("set csv.decimal_comma")
                .contains("at: {type: timestamp")
                .contains("format: email}  # 1 of 100 would be held")
                .doesNotContain("kept");
    }

    @Test
    void nestedJsonIsFollowed() {
        assertThat(suggest(
                        Typing.JSON,
                        i -> "{\"event_id\": \"e%d\", \"lines\": [{\"n\": -%d.5, \"null\": true}]}".formatted(i, i)))
                .endsWith("""
                stream: orders
                id_field: event_id
                fields:
                  event_id: {type: string, required: true}
                  lines:
                    type: list
                    required: true
                    items:
                      type: object
                      fields:
                        n: {type: decimal, required: true}
                        "null": {type: boolean, required: true}
                """);
    }

    @Test
    void anOdcsContractIsEnforcedWhereItCanBeAndTheRestIsListed() {
        Draft draft = OdcsImport.read("odcs.yaml", """
                apiVersion: v3.1.0
                team: {name: billing}
                slaProperties: [{property: latency, value: 4}]
                schema:
                  - name: Paid Orders
                    quality: [{metric: rowCount, mustBeGreaterThan: 10}]
                    properties:
                      - {name: id, logicalType: string, primaryKey: true, logicalTypeOptions: {pattern: 'O-[0-9]'}}
                      - {name: ref, logicalType: string, unique: true, logicalTypeOptions: {pattern: '(?!a)'}}
                      - {name: net, logicalType: number, logicalTypeOptions: {minimum: 0, exclusiveMinimum: true, multipleOf: 0.05}}
                      - {name: tags, logicalType: array, logicalTypeOptions: {uniqueItems: true}, items: {logicalType: string}}
                      - name: state
                        logicalType: string
                        quality:
                          - {metric: invalidValues, mustBe: 0, arguments: {validValues: [new, 'paid, late', null]}}
                          - {metric: nullValues, mustBeLessThan: 5, unit: percent}
                """, null).get(0);
        var chain = new RuleChain(ContractParser.parse("draft", draft.yaml()), 1);
        Function<String, Verdict> judge =
                json -> chain.judge(JsonValues.tree(JsonValues.parse(json)), Typing.JSON, Instant.EPOCH);

        assertThat(draft.yaml()).contains("stream: paid_orders", "owner: billing", "id_field: id");
        assertThat(judge.apply("{\"id\": \"xO-12\", \"net\": 0.15, \"tags\": [\"a\"], \"state\": \"paid, late\"}"))
                .isInstanceOf(Verdict.Accepted.class);
        assertThat(((Verdict.Rejected) judge.apply(
                                "{\"id\": \"x\", \"net\": 0.16, \"tags\": [\"a\", \"a\"], \"state\": \"old\"}"))
                        .codes())
                .containsExactly("INVALID_ID", "INVALID_STATE", "INVALID_NET", "INVALID_TAGS");
        assertThat(draft.notes())
                .containsExactly(
                        "Not enforced: ref: pattern (?!a)",
                        "Not enforced: ref: unique",
                        "Not enforced: state: the quality check nullValues",
                        "Not enforced: paid_orders: the quality check rowCount",
                        "Not enforced: paid_orders: the service level latency");
    }
}
