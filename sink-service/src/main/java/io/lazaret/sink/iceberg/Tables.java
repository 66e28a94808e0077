package io.lazaret.sink.iceberg;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.sink.iceberg.CommitLog.Place;
import io.lazaret.sink.iceberg.Site.Role;
import io.lazaret.sink.iceberg.table.Cleaning;
import io.lazaret.sink.iceberg.table.KeyedTable;
import io.lazaret.sink.iceberg.types.Columns;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;

/** The Iceberg tables that one turn opens, commits and keeps up. */
final class Tables {
    /** Each data file that is being written has buffers of its own. */
    private static final int MOST_OPEN_FILES = 16;

    /** An expiry is a commit too, so it waits until it is worth one. */
    private static final int SNAPSHOTS_EXPIRED_AT_ONCE = 10;

    private final Site site;
    private final CommitLog log;
    private final Indexes indexes;
    private final Consumer<String> onLoss;
    private final Map<Role, KeyedTable> opened = new LinkedHashMap<>();
    private final Set<KeyedTable> lastUsed = new LinkedHashSet<>();
    private final List<KeyedTable> published = new ArrayList<>();

    Tables(Site site, CommitLog log, Indexes indexes, Consumer<String> onLoss) {
        this.site = site;
        this.log = log;
        this.indexes = indexes;
        this.onLoss = onLoss;
    }

    Site site() {
        return site;
    }

    Columns columnsOf(TableName name) {
        return new Columns(column -> site.lake().settings().keepsAsText(name, column));
    }

    /** Creates the table with these columns if it is new. */
    KeyedTable open(Role role, List<Column> columns) {
        KeyedTable table = opened.get(role);
        if (table == null) {
            BaseTable loaded = establish(role, columns);
            table = indexes.of(role.id(), site.lake(), loaded);
            table.follow(loaded);
            opened.put(role, table);
        }
        lastUsed.remove(table);
        lastUsed.add(table);
        if (lastUsed.size() > MOST_OPEN_FILES) {
            KeyedTable eldest = lastUsed.iterator().next();
            lastUsed.remove(eldest);
            eldest.finishFile();
        }
        return table;
    }

    Optional<KeyedTable> existing(Role role) {
        return has(role) && establishable(role) ? Optional.of(open(role, List.of())) : Optional.empty();
    }

    private boolean establishable(Role role) {
        return site.find(role).isPresent()
                || log.placeOf(role.id()).flatMap(this::tableAt).isPresent();
    }

    Map<Role, KeyedTable> opened() {
        return Map.copyOf(opened);
    }

    /** Deletes its files too. It must not be open. */
    void drop(Role role) {
        log.placeOf(role.id())
                .filter(place -> tableAt(place).isPresent())
                .ifPresent(place -> site.lake().drop(place.name()));
        forget(role);
    }

    /** The table gets its new name when it is next opened. It must not be open. */
    void move(Role from, Role to) {
        log.placeOf(from.id())
                .ifPresent(place -> tableAt(place).ifPresent(table -> {
                    site.handOver(table, to);
                    log.keep(new Place(to.id(), place.name(), place.uuid(), null));
                }));
        forget(from);
    }

    private void forget(Role role) {
        log.forget(role.id());
        indexes.forget(role.id());
    }

    /** Leaves each open table its current snapshot alone. No draft may be open. */
    void forgetSnapshots(Instant now) {
        opened.values().forEach(table -> {
            var cleaning = new Cleaning(site.lake(), table.table());
            cleaning.expireAll();
            cleaning.removeOrphans(now, log::requireTurn);
        });
    }

    boolean has(Role role) {
        return log.placeOf(role.id()).isPresent();
    }

    private BaseTable establish(Role role, List<Column> columns) {
        Optional<Place> known = log.placeOf(role.id());
        Optional<BaseTable> found = site.find(role);
        if (found.isEmpty() && known.flatMap(this::tableAt).isPresent()) {
            site.lake().rename(known.orElseThrow().name(), role.name());
            found = site.find(role);
        }
        BaseTable table =
                found.orElseGet(() -> site.create(role, columnsOf(role.name()).schemaOf(columns)));
        if (known.isPresent() && !known.get().uuid().equals(table.uuid())) {
            onLoss.accept(("The table %s was gone from the catalog and has been made again, without its old rows."
                            + " A sync brings a source's rows back.")
                    .formatted(role.name()));
        }
        var place = new Place(role.id(), role.name(), table.uuid(), null);
        if (!known.equals(Optional.of(place))) {
            log.keep(place);
        }
        return table;
    }

    private Optional<BaseTable> tableAt(Place place) {
        return site.lake().find(place.name()).filter(table -> table.uuid().equals(place.uuid()));
    }

    /** Commits the log's transaction with the tables' drafts, and publishes them. */
    void commit(Map<String, String> summary) throws SQLException {
        opened.forEach((role, table) -> {
            String draft = table.seal(summary);
            if (draft != null) {
                log.keep(new Place(role.id(), role.name(), table.table().uuid(), draft));
            }
        });
        log.commit();
        publishDrafts();
    }

    /** Also finishes what a crash or an outage has interrupted. */
    void publishDrafts() throws SQLException {
        for (Place place : log.drafted()) {
            String draft = requireNonNull(place.draft());
            Optional<BaseTable> loaded = tableAt(place);
            if (loaded.isPresent()) {
                KeyedTable table = indexes.of(place.role(), site.lake(), loaded.get());
                table.publish(loaded.get(), draft);
                published.add(table);
            } else {
                onLoss.accept("The table %s is gone from the catalog. A sync makes it again.".formatted(place.name()));
            }
            log.keep(new Place(place.role(), place.name(), place.uuid(), null));
            log.commit();
            loaded.ifPresent(table -> site.lake().run(() -> table.io().deleteFile(draft)));
        }
    }

    /** Compacts what this turn has written to, and cleans a few tables in rotation. No draft may be open. */
    void keepUp(Instant now) throws SQLException {
        Instant replacedBefore = now.minus(site.lake().settings().keepSnapshots());
        for (KeyedTable table : Set.copyOf(published)) {
            table.compact();
            new Cleaning(site.lake(), table.table()).expire(replacedBefore, SNAPSHOTS_EXPIRED_AT_ONCE);
        }
        for (Place place : log.untended()) {
            // First, so that a table that cannot be cleaned does not stop its source every time.
            log.tended(place.role());
            log.commit();
            tableAt(place).map(table -> new Cleaning(site.lake(), table)).ifPresent(cleaning -> {
                cleaning.expire(replacedBefore, 1);
                cleaning.removeOrphans(now, log::requireTurn);
            });
        }
    }
}
