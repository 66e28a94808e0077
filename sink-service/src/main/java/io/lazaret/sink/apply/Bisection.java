package io.lazaret.sink.apply;

import java.util.List;
import java.util.function.BiConsumer;

/** Applies records in order, and finds the ones that a target refuses by halving. */
final class Bisection {
    private Bisection() {}

    static <T> void apply(
            TargetTransaction transaction,
            Effects effects,
            List<T> records,
            BiConsumer<List<T>, Effects> write,
            BiConsumer<T, Refused> onRefusal) {
        var part = new Effects();
        try {
            transaction.attempt(() -> write.accept(records, part));
            effects.add(part);
        } catch (Refused refused) {
            if (records.size() == 1) {
                onRefusal.accept(records.get(0), refused);
            } else {
                int middle = records.size() / 2;
                apply(transaction, effects, records.subList(0, middle), write, onRefusal);
                apply(transaction, effects, records.subList(middle, records.size()), write, onRefusal);
            }
        }
    }
}
