package io.lazaret.sink.postgres;

import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.sink.apply.TargetShadow;
import io.lazaret.sink.apply.TargetTable;
import io.lazaret.store.delivery.ShadowPairs;
import org.jspecify.annotations.Nullable;

/** A table's shadow. It is opened only under the live table's lock, and lasts until that table's next revision. */
final class PostgresShadow implements TargetShadow {
    private final Session session;
    private final Catalog catalog;
    private final TableName name;
    private final @Nullable Integer ruleVersion;
    private @Nullable PostgresTable table;

    PostgresShadow(Session session, Catalog liveCatalog, Registration live, @Nullable Integer ruleVersion) {
        this.session = session;
        this.catalog = liveCatalog.beside("shadow");
        this.name = ShadowPairs.beside(live.name());
        this.ruleVersion = ruleVersion;
    }

    @Override
    public @Nullable Integer ruleVersion() {
        return ruleVersion;
    }

    @Override
    public TargetTable open(TableSchema shape, boolean alone) {
        if (table == null) {
            table = new PostgresTable(session, catalog, shape, name);
        }
        table.open(shape, alone);
        return table;
    }
}
