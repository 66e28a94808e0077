package io.lazaret.core.expression;

import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** CEL's macros over a list, or over the keys of an object. */
final class Loops {
    private static final Set<String> NAMES = Set.of("all", "exists", "exists_one", "filter", "map");

    private final Term range;
    private final int local;
    private final Term body;

    private Loops(Term range, int local, Term body) {
        this.range = range;
        this.local = local;
        this.body = body;
    }

    static boolean isLoop(String name) {
        return NAMES.contains(name);
    }

    static Term of(String name, Term range, int local, Term body) {
        var loop = new Loops(range, local, body);
        return switch (name) {
            case "all" -> frame -> !loop.anyGives(false, frame);
            case "exists" -> frame -> loop.anyGives(true, frame);
            case "exists_one" -> frame -> loop.filter(frame).size() == 1;
            case "filter" -> loop::filter;
            default -> loop::map;
        };
    }

    private boolean anyGives(boolean wanted, Frame frame) {
        BadValue failure = null;
        for (Object item : items(frame)) {
            try {
                if (holdsFor(item, frame) == wanted) {
                    return true;
                }
            } catch (BadValue e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
        return false;
    }

    private List<?> filter(Frame frame) {
        return items(frame).stream().filter(item -> holdsFor(item, frame)).toList();
    }

    private List<@Nullable Object> map(Frame frame) {
        List<@Nullable Object> results = new ArrayList<>();
        for (Object item : items(frame)) {
            results.add(frame.spendOn(valueFor(item, frame)));
        }
        return results;
    }

    private boolean holdsFor(@Nullable Object item, Frame frame) {
        return Values.as(Boolean.class, valueFor(item, frame));
    }

    private @Nullable Object valueFor(@Nullable Object item, Frame frame) {
        frame.locals[local] = item;
        return body.evaluate(frame);
    }

    private Collection<?> items(Frame frame) {
        Object value = range.evaluate(frame);
        Collection<?> items = value instanceof Map<?, ?> members ? members.keySet() : Values.as(List.class, value);
        frame.spend(items.size());
        return items;
    }
}
