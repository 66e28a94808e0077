package io.lazaret.control.browse;

import io.lazaret.core.error.LazaretException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list.
 *
 * @param next the cursor of the following page, absent on the last
 */
public record Page<T>(List<T> items, @Nullable String next) {
    public static final int DEFAULT_SIZE = 50;
    public static final int LARGEST_SIZE = 1_000;

    public <R> Page<R> map(Function<T, R> view) {
        return new Page<>(items.stream().map(view).toList(), next);
    }

    /** Which page is wanted. Cursors are ids, so a page stays as it is while records come and go around it. */
    public record Request(@Nullable String cursor, @Nullable Integer limit) {
        public static final Request FIRST = new Request(null, null);

        public int size() {
            if (limit != null && (limit < 1 || limit > LARGEST_SIZE)) {
                throw LazaretException.invalid(
                        "BAD_PARAMETER", "The limit must be from 1 to %d.".formatted(LARGEST_SIZE));
            }
            return limit == null ? DEFAULT_SIZE : limit;
        }

        /** For a list that begins with the newest. */
        public long before() {
            return position(Long.MAX_VALUE);
        }

        public long after() {
            return position(0);
        }

        private long position(long start) {
            if (cursor == null || cursor.isEmpty()) {
                return start;
            }
            if (!cursor.matches("[0-9]{1,18}")) {
                throw LazaretException.invalid(
                        "BAD_PARAMETER",
                        "The cursor is not one that a page gave as 'next'. Start from the first page.");
            }
            return Long.parseLong(cursor);
        }

        /** For a list, newest first, of which the caller may see only some. The query takes a bound and a limit. */
        public <T> Page<T> fetchNewest(
                BiFunction<Long, Integer, List<T>> query, Predicate<T> visible, ToLongFunction<T> id) {
            return fetch(
                    limit -> {
                        var found = new ArrayList<T>();
                        long bound = before();
                        List<T> some;
                        do {
                            some = query.apply(bound, limit);
                            some.stream().filter(visible).forEach(found::add);
                            bound = some.stream().mapToLong(id).min().orElse(0);
                        } while (some.size() == limit && found.size() < limit);
                        return found;
                    },
                    id);
        }

        /** Fetches one item more than the page holds, which tells whether another page follows. */
        public <T> Page<T> fetch(IntFunction<List<T>> query, ToLongFunction<T> id) {
            List<T> found = query.apply(size() + 1);
            return found.size() > size()
                    ? new Page<>(found.subList(0, size()), Long.toString(id.applyAsLong(found.get(size() - 1))))
                    : new Page<>(found, null);
        }
    }
}
