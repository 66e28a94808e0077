package io.lazaret.core.rules;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import io.lazaret.core.contract.Contract;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Row;
import io.lazaret.core.expression.Expression;
import io.lazaret.core.mask.Masks;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.ColumnReader;
import io.lazaret.core.value.JsonValues;
import io.lazaret.core.value.Values;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/**
 * One version of one contract, ready to judge records from any thread. The same record and time always get the same
 * verdict: "now" is when the record came in, and is passed in.
 */
public final class RuleChain {
    /** Rule version 0, for a table without a contract. */
    public static final RuleChain NONE = new RuleChain(Contract.NONE, 0);

    private final Contract contract;
    private final int version;
    private final Masks masks;
    private final @Nullable EventJudge events;

    /** Weak keys are compared by identity. Hashing a schema would cost more than judging its row. */
    private final Map<TableSchema, RowJudge> fitted = new MapMaker().weakKeys().makeMap();

    public RuleChain(Contract contract, int version) {
        this.contract = contract;
        this.version = version;
        masks = new Masks(contract);
        events = contract.isStream() ? new EventJudge(contract) : null;
    }

    public Contract contract() {
        return contract;
    }

    /** The rule version. No two versions of any contracts share a number. */
    public int version() {
        return version;
    }

    public Masks masks() {
        return masks;
    }

    /** Who answers for a held record of this source or stream. */
    public String owner(String source) {
        return Objects.requireNonNullElse(contract.owner(), source);
    }

    /** Judges a row that has exactly the schema's columns, in their order. */
    public Verdict judge(Row row, TableSchema schema, Instant capturedAt) {
        return contract.fields().isEmpty() && contract.rules().isEmpty()
                ? Verdict.Accepted.CLEAN_ROW
                : fitted.computeIfAbsent(schema, shape -> new RowJudge(contract, shape))
                        .judge(row, capturedAt);
    }

    /** Judges an event that has passed the PARSE stage, or its repair. */
    public Verdict judge(JsonNode event, Typing typing, Instant receivedAt) {
        return events().judge(event, typing, receivedAt);
    }

    /** Computes a column's new value for a repair, as PostgreSQL's text or NULL. */
    public JsonNode compute(Expression expression, Row row, TableSchema schema, Instant now) {
        Object result = evaluate(expression, now, name -> {
            Column column =
                    schema.column(name).orElseThrow(() -> cannotCompute("reads " + name + ", which is no column"));
            return RowJudge.read(ColumnReader.of(column.type(), contract.timezone()), row.value(name));
        });
        return result == null ? NullNode.getInstance() : StringNode.valueOf(Values.text(result));
    }

    /** Computes a field's new value for a repair, as JSON. A field that the event lacks is NULL. */
    public JsonNode compute(Expression expression, JsonNode event, Typing typing, Instant now) {
        return JsonValues.tree(evaluate(expression, now, name -> events().bestReading(event, name, typing)));
    }

    private @Nullable Object evaluate(Expression expression, Instant now, Function<String, @Nullable Object> valueOf) {
        List<String> names = expression.variables();
        try {
            @Nullable Object[] values = new Object[names.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = valueOf.apply(names.get(i));
            }
            return expression.evaluate(values, IntStream.range(0, values.length).toArray(), now, contract.timezone());
        } catch (BadValue e) {
            throw cannotCompute(e.why());
        }
    }

    private static LazaretException cannotCompute(String why) {
        return LazaretException.invalid("CANNOT_COMPUTE", "The expression " + why + ".");
    }

    private EventJudge events() {
        return requireNonNull(events, "This is the contract of a table");
    }
}
