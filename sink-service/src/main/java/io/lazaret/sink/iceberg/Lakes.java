package io.lazaret.sink.iceberg;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.config.IcebergProperties;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.pg.Database;
import io.lazaret.sink.apply.Route;
import io.lazaret.sink.apply.Target;
import io.lazaret.sink.iceberg.storage.Lake;
import io.lazaret.sink.reconcile.compare.Pulse;
import io.lazaret.sink.reconcile.compare.TargetEnd;
import io.lazaret.store.delivery.Holding;
import io.lazaret.store.delivery.LakeLookups;
import io.lazaret.store.delivery.TargetProgress;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.springframework.stereotype.Component;

/** The way into the Iceberg targets. No class of Iceberg's is loaded until one of them is asked for. */
@Component
public final class Lakes implements LakeLookups, AutoCloseable {
    private final LazaretProperties properties;
    private final TargetProgress progress;
    private final Clock clock;
    private final Database store;
    private final Map<String, Lake> lakes = new ConcurrentHashMap<>();
    private final Map<List<String>, Indexes> indexes = new ConcurrentHashMap<>();

    Lakes(LazaretProperties properties, TargetProgress progress, Clock clock, DataSource store) throws SQLException {
        this.properties = properties;
        this.progress = progress;
        this.clock = clock;
        // A turn holds its session for seconds, so it takes none from the pool.
        HikariDataSource pool = store.unwrap(HikariDataSource.class);
        this.store = new Database(pool.getJdbcUrl(), pool.getUsername(), pool.getPassword())
                .with(pool.getDataSourceProperties());
    }

    public Target open(Route route, Consumer<String> onLoss) throws SQLException {
        Indexes kept = indexes.computeIfAbsent(
                List.of(route.target(), route.source()),
                unused -> new Indexes(properties.dataDir().resolve("indexes")));
        return new IcebergTarget(siteOf(route.target(), route.source()), store, route, kept, onLoss, clock);
    }

    public TargetEnd end(String target, String source, Pulse pulse) {
        return new IcebergEnd(target, siteOf(target, source), progress, pulse);
    }

    @Override
    public Holding holding(String target, String source, TableName table, Row key, Duration patience) {
        return new Lookups(target, siteOf(target, source), table, patience).holding(key);
    }

    @Override
    public List<Row> keysWhere(String target, String source, TableName table, Row value, int limit, Duration patience) {
        return new Lookups(target, siteOf(target, source), table, patience).keysWhere(value, limit);
    }

    private Site siteOf(String target, String source) {
        IcebergProperties settings =
                requireNonNull(requireNonNull(properties.targets().get(target)).iceberg());
        Lake lake = lakes.computeIfAbsent(target, unused -> Lake.open(target, settings, store));
        return new Site(lake, properties.name(), source, table -> properties.nameInTargets(source, table));
    }

    @Override
    public void close() {
        indexes.values().forEach(Indexes::close);
        lakes.values().forEach(Lake::close);
    }
}
