package io.lazaret.core.erasure;

import io.lazaret.core.event.Provenance;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import java.util.List;

/** Every row of a table, in any version, whose named columns have exactly this text. */
public record Erasable(TableName table, Row values) {
    /** The columns of a fact table that say where an event came from. */
    static final List<String> LINE = List.of("_lz_batch", "_lz_line");

    public static Erasable of(TableName table, String field, String value) {
        return new Erasable(table, new Row(List.of(field), new String[] {value}));
    }

    public static Erasable ofLine(String stream, String batch, long line) {
        return new Erasable(TableName.ofStream(stream), line(batch, line));
    }

    static Row lineOf(Provenance provenance) {
        return line(provenance.batch(), provenance.line());
    }

    private static Row line(String batch, long line) {
        return new Row(LINE, new String[] {batch, Long.toString(line)});
    }
}
