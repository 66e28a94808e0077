package io.lazaret.core.erasure;

import com.google.common.hash.HashCode;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import java.util.List;
import java.util.function.Function;

/**
 * All that remains of an {@link Erasable}: where to look, and a keyed hash of what must not be found there.
 *
 * @param ofSubject a subject is the same in every table of its source, so its digest does not depend on the table
 */
public record Mark(TableName table, List<String> fields, boolean ofSubject, HashCode digest) {

    public static Mark of(Erasable erasable, boolean ofSubject, Function<String, HashCode> hash) {
        Row values = erasable.values();
        return new Mark(erasable.table(), values.names(), ofSubject, digest(erasable.table(), ofSubject, values, hash));
    }

    static HashCode digest(TableName table, boolean ofSubject, Row values, Function<String, HashCode> hash) {
        return hash.apply(ofSubject ? values.text() : values.text() + values.names() + table.id());
    }
}
