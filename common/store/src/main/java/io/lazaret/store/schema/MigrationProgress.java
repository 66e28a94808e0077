package io.lazaret.store.schema;

import io.lazaret.core.schema.ShapeChange;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.delivery.TargetProgress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** What an approved schema change still waits for. */
@Repository
public class MigrationProgress {
    private final JdbcClient jdbc;
    private final SchemaChanges changes;
    private final TargetProgress progress;
    private final LazaretProperties properties;

    MigrationProgress(JdbcClient jdbc, SchemaChanges changes, TargetProgress progress, LazaretProperties properties) {
        this.jdbc = jdbc;
        this.changes = changes;
        this.progress = progress;
        this.properties = properties;
    }

    /** A target has taken the migration, or says what is in the way. */
    public void report(long changeId, String target, @Nullable String obstacle) {
        jdbc.sql("""
                insert into schema_migration as m values (?, ?, ?::text)
                on conflict (change_id, target) do update set obstacle = excluded.obstacle where m.obstacle is not null""").params(changeId, target).param(obstacle).update();
    }

    /** In sentences. It is empty once the change may take its next step. */
    public List<String> waitsFor(SchemaChange change) {
        return switch (change.status()) {
            case APPROVED -> beforeMigrating(change);
            case MIGRATING -> unmigrated(change);
            default -> List.of();
        };
    }

    private List<String> beforeMigrating(SchemaChange change) {
        var waits = new ArrayList<String>();
        if (change.migration().isEmpty()) {
            return waits;
        }
        // In this order, because the last changes under the old name may open another schema change.
        if (change.change().kind() != ShapeChange.Kind.SHAPE) {
            targetsBehind(change.source(), change.table(), change.change().since())
                    .forEach(target -> waits.add(target + " has yet to take the last changes under the old name."));
        }
        changes.unfinished(change.source()).stream()
                .filter(change::comesAfter)
                .forEach(earlier -> waits.add("Schema change %d of this table comes first.".formatted(earlier.id())));
        return waits;
    }

    private List<String> unmigrated(SchemaChange change) {
        return jdbc.sql("""
                        select target || coalesce(' cannot be migrated: ' || obstacle, ' has yet to be migrated.')
                        from unnest(?::text[]) t (target) left join (select * from schema_migration where change_id = ?) m using (target)
                        where change_id is null or obstacle is not null order by target""")
                .params(properties.targetsOf(change.source(), change.table()).toArray(String[]::new), change.id())
                .query((row, number) -> row.getString(1))
                .list();
    }

    /** The table's targets that lack a streamed change from before this version. */
    public List<String> targetsBehind(String source, TableName table, Version version) {
        Set<String> complete = progress.of(source).stream()
                .filter(position -> !version.isAfter(position.version()))
                .map(TargetProgress.Position::target)
                .collect(Collectors.toSet());
        return properties.targetsOf(source, table).stream()
                .filter(target -> !complete.contains(target))
                .toList();
    }
}
