package io.lazaret.sink.iceberg.types;

import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.value.BadValue;
import io.lazaret.sink.apply.Refused;
import io.lazaret.sink.iceberg.table.Cells;
import io.lazaret.sink.iceberg.table.Schemas;
import java.time.Instant;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;

/** Carries rows of some source columns into one Iceberg schema and back. A column that it lacks reads as NULL. */
public final class RowForm {
    private final Schema schema;
    private final List<String> names;
    private final int[] places;
    private final Codec[] codecs;

    public RowForm(List<Column> columns, Schema schema) {
        this.schema = schema;
        names = columns.stream().map(Column::name).toList();
        places = names.stream().mapToInt(name -> Schemas.place(schema, name)).toArray();
        codecs = new Codec[places.length];
        for (int i = 0; i < places.length; i++) {
            codecs[i] = Codec.of(
                    places[i] < 0
                            ? LakeTypes.TEXT
                            : schema.columns().get(places[i]).type(),
                    columns.get(i).type());
        }
    }

    public static long cellOf(Instant time) {
        return Codec.micros(time);
    }

    public int placeOf(String column) {
        return Schemas.place(schema, column);
    }

    /** Throws {@link Refused} for a value that its column cannot hold. */
    public Cells cellsOf(Row row) {
        var cells = new Cells(schema.columns().size());
        for (int i = 0; i < places.length; i++) {
            String text = row.value(i);
            try {
                cells.set(places[i], text == null ? null : codecs[i].parse(text));
            } catch (BadValue e) {
                throw new Refused(
                        "TARGET_TYPE",
                        "%s does not fit Iceberg's %s: %s; repair it, or name the column under iceberg.text-columns and retry"
                                .formatted(
                                        names.get(i),
                                        schema.columns().get(places[i]).type(),
                                        e.why()));
            }
        }
        return cells;
    }

    public Row rowOf(StructLike cells) {
        var values = new String[places.length];
        for (int i = 0; i < places.length; i++) {
            values[i] = places[i] < 0 ? null : codecs[i].print(cells.get(places[i], Object.class));
        }
        return new Row(names, values);
    }
}
