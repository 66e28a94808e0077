package io.lazaret.sink.iceberg;

import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.version.Version;
import io.lazaret.sink.iceberg.table.Contents;
import io.lazaret.sink.iceberg.table.Identity;
import io.lazaret.sink.iceberg.table.Schemas;
import io.lazaret.sink.iceberg.table.Stamp;
import io.lazaret.sink.iceberg.types.RowForm;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** Reads a table's current snapshot from its files, with no index. A table that is not there is empty. */
final class TableReader {
    private final Site site;
    private final Site.Role role;
    private final Runnable check;
    private Contents contents = Contents.NONE;

    /** {@code check} is called for every row, and ends the reading by throwing. */
    TableReader(Site site, Site.Role role, Runnable check) {
        this.site = site;
        this.role = role;
        this.check = check;
    }

    Optional<BaseTable> table() {
        return site.find(role);
    }

    Optional<String> property(String name) {
        return table().map(table -> table.properties().get(name));
    }

    void rows(List<Column> columns, Consumer<Row> rows) {
        table().ifPresent(table -> {
            Schema wanted = Schemas.select(
                    table.schema(),
                    Stream.concat(Stream.of(Identity.VERSION), columns.stream().map(Column::name))
                            .toList());
            var form = new RowForm(columns, wanted);
            scan(table, wanted, Expressions.alwaysTrue(), row -> rows.accept(form.rowOf(row)));
        });
    }

    /** The newest version under each of these values of {@code _lz_key} that the table has. */
    Map<String, Version> versions(Set<String> keys) {
        var found = new HashMap<String, Version>();
        table().filter(table -> !keys.isEmpty())
                .ifPresent(table -> scan(
                        table,
                        Schemas.select(table.schema(), List.of(Identity.KEY, Identity.VERSION)),
                        Expressions.in(Identity.KEY, keys),
                        row -> {
                            String key = row.get(0, String.class);
                            if (key != null && keys.contains(key)) {
                                found.merge(
                                        key,
                                        Stamp.versionIn(row.get(1, Object.class)),
                                        BinaryOperator.maxBy(Comparator.naturalOrder()));
                            }
                        }));
        return found;
    }

    private void scan(BaseTable table, Schema columns, Expression filter, Consumer<StructLike> rows) {
        site.lake().run(() -> {
            contents = contents.then(table);
            contents.scan(table, columns, filter, row -> {
                check.run();
                rows.accept(row);
            });
        });
    }
}
