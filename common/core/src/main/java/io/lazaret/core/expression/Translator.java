package io.lazaret.core.expression;

import static java.util.Objects.requireNonNull;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.parser.CelParser;
import dev.cel.parser.CelParserFactory;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.JsonValues;
import io.lazaret.core.value.Numbers;
import io.lazaret.core.value.Pointers;
import io.lazaret.core.value.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns CEL's syntax tree into {@link Term}s, and notes which fields they read. */
final class Translator {
    private static final CelParser PARSER = CelParserFactory.standardCelParserBuilder()
            .setOptions(CelOptions.current()
                    .enablePrattParser(true)
                    .maxExpressionCodePointSize(4_000)
                    .maxParseRecursionDepth(64)
                    .build())
            .build();
    private static final Pattern DECIMAL_LITERAL = Pattern.compile("[0-9]*\\.?[0-9]+([eE][+-]?[0-9]+)?");

    /** {@code row['Unit Price']} names a field whose name is no CEL identifier. */
    private static final String WHOLE_ROW = "row";

    private final String text;
    private final CelAbstractSyntaxTree tree;
    private final List<String> variables = new ArrayList<>();
    private final Set<String> reads = new LinkedHashSet<>();
    private final List<String> locals = new ArrayList<>();
    private int mostLocals;

    Translator(String text) {
        this.text = text;
        try {
            tree = PARSER.parse(text).getAst();
        } catch (CelValidationException e) {
            CelIssue first = e.getErrors().get(0);
            throw refusal("%s, at character %d"
                    .formatted(
                            first.getMessage(),
                            Math.max(0, first.getSourceLocation().getColumn()) + 1));
        }
    }

    static LazaretException refusal(String why) {
        return LazaretException.invalid("BAD_EXPRESSION", "The expression cannot be used: " + why + ".");
    }

    Expression translate() {
        try {
            Term root = term(tree.getExpr());
            return new Expression(text, root, variables, reads, mostLocals);
        } catch (BadValue e) {
            throw refusal("a literal in it " + e.why());
        }
    }

    private Term term(CelExpr expr) {
        List<String> path = fieldPath(expr);
        if (!path.isEmpty()) {
            return field(path);
        }
        return switch (expr.getKind()) {
            case CONSTANT -> new Term.Constant(constant(expr));
            case IDENT -> {
                int local = locals.lastIndexOf(expr.ident().name());
                yield frame -> Frame.readable(frame.locals[local]);
            }
            case SELECT -> member(term(expr.select().operand()), expr.select().field());
            case LIST -> list(terms(expr.list().elements()));
            case MAP -> map(expr.map());
            case CALL -> call(expr.call());
            default -> throw refusal("it builds a message, and records have none");
        };
    }

    private List<Term> terms(List<CelExpr> exprs) {
        return exprs.stream().map(this::term).toList();
    }

    /** The names along {@code a.b.c}, or nothing if the expression is not just a field of the record. */
    private List<String> fieldPath(CelExpr expr) {
        if (expr.getKind() == Kind.IDENT && !locals.contains(expr.ident().name())) {
            return List.of(expr.ident().name());
        }
        if (expr.getKind() == Kind.SELECT) {
            return below(fieldPath(expr.select().operand()), expr.select().field());
        }
        if (expr.getKind() == Kind.CALL && expr.call().function().equals("_[_]")) {
            CelConstant key = expr.call().args().get(1).constantOrDefault();
            if (key.getKind() == CelConstant.Kind.STRING_VALUE) {
                List<String> parent = fieldPath(expr.call().args().get(0));
                return parent.equals(List.of(WHOLE_ROW))
                        ? List.of(key.stringValue())
                        : below(parent, key.stringValue());
            }
        }
        return List.of();
    }

    private static List<String> below(List<String> parent, String name) {
        return parent.isEmpty()
                ? parent
                : Stream.concat(parent.stream(), Stream.of(name)).toList();
    }

    private Term field(List<String> path) {
        reads.add(path.stream().reduce("", Pointers::child));
        if (!variables.contains(path.get(0))) {
            variables.add(path.get(0));
        }
        int index = variables.indexOf(path.get(0));
        Term term = frame -> frame.variable(index);
        for (String name : path.subList(1, path.size())) {
            term = member(term, name);
        }
        return term;
    }

    private static Term member(Term owner, String name) {
        return frame -> Operators.member(owner.evaluate(frame), name);
    }

    private @Nullable Object constant(CelExpr expr) {
        CelConstant constant = expr.constant();
        return switch (constant.getKind()) {
            case NULL_VALUE -> null;
            case BOOLEAN_VALUE -> constant.booleanValue();
            case STRING_VALUE -> JsonValues.storable(constant.stringValue());
            case INT64_VALUE -> BigDecimal.valueOf(constant.int64Value());
            case UINT64_VALUE -> new BigDecimal(constant.uint64Value().bigIntegerValue());
            case DOUBLE_VALUE -> exactly(expr);
            default -> throw refusal("it has a bytes literal, and records have no bytes");
        };
    }

    /** The parser has rounded the literal to a double, so its digits are read again from the text. */
    private BigDecimal exactly(CelExpr literal) {
        int position = requireNonNull(tree.getSource().getPositionsMap().get(literal.id()));
        Matcher digits = DECIMAL_LITERAL.matcher(text);
        if (!digits.find(text.offsetByCodePoints(0, position))) {
            throw new IllegalStateException("No literal at " + position);
        }
        BigDecimal magnitude = Numbers.parse(digits.group());
        return Math.copySign(1, literal.constant().doubleValue()) < 0 ? magnitude.negate() : magnitude;
    }

    private static Term list(List<Term> items) {
        if (items.stream().allMatch(Term.Constant.class::isInstance)) {
            return new Term.Constant(
                    items.stream().map(item -> ((Term.Constant) item).value()).toList());
        }
        return frame -> items.stream().map(item -> item.evaluate(frame)).toList();
    }

    private Term map(CelExpr.CelMap map) {
        List<Term> keys =
                terms(map.entries().stream().map(CelExpr.CelMap.Entry::key).toList());
        List<Term> values =
                terms(map.entries().stream().map(CelExpr.CelMap.Entry::value).toList());
        return frame -> {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            for (int i = 0; i < keys.size(); i++) {
                members.put(
                        Values.as(String.class, keys.get(i).evaluate(frame)),
                        values.get(i).evaluate(frame));
            }
            return members;
        };
    }

    private Term call(CelExpr.CelCall call) {
        String name = call.function();
        if (call.target().isPresent() && Loops.isLoop(name)) {
            return loop(name, term(call.target().get()), call.args());
        }
        List<Term> arguments = terms(
                Stream.concat(call.target().stream(), call.args().stream()).toList());
        Term operator = Operators.of(name, arguments);
        return operator != null ? operator : Functions.of(name, arguments);
    }

    private Term loop(String name, Term range, List<CelExpr> arguments) {
        if (arguments.size() != 2 || arguments.get(0).getKind() != Kind.IDENT) {
            throw refusal("write %1$s as list.%1$s(x, expression)".formatted(name));
        }
        int local = locals.size();
        locals.add(arguments.get(0).ident().name());
        mostLocals = Math.max(mostLocals, locals.size());
        Term body = term(arguments.get(1));
        locals.remove(local);
        return Loops.of(name, range, local, body);
    }
}
