package io.lazaret.capture.source;

import static java.util.stream.Collectors.joining;

import io.lazaret.capture.catalog.CapturedTable;
import io.lazaret.capture.catalog.Choice;
import io.lazaret.capture.catalog.Publication;
import io.lazaret.capture.catalog.Refusal;
import io.lazaret.capture.catalog.Survey;
import io.lazaret.capture.catalog.TableFacts;
import io.lazaret.capture.context.Capture;
import io.lazaret.capture.context.CaptureStores;
import io.lazaret.capture.context.Discontinuity;
import io.lazaret.capture.stream.TableKeeper;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.platform.pg.Slot;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.schema.SchemaChange;
import io.lazaret.store.source.SourceTable;
import io.lazaret.store.sync.TableSync;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a source's publication and table list in step with its catalog, and has a table synced whenever its stream
 * alone would not keep the targets right.
 */
final class TableWatch implements TableKeeper {
    static final String REFUSED_ALERT = "TABLES_REFUSED";

    private final Capture capture;
    private final CaptureStores stores;
    private final String source;
    private final Survey survey;
    private volatile Set<TableName> admitted = Set.of();
    private Map<TableName, CapturedTable> captured = Map.of();
    private @Nullable List<TableName> refused;
    private final Map<Long, Long> tablesOfLoggedPartitions = new ConcurrentHashMap<>();
    private final Set<Long> knownPartitions = new HashSet<>();

    TableWatch(Capture capture) {
        this.capture = capture;
        this.stores = capture.stores();
        this.source = capture.source();
        this.survey = new Survey(capture.properties(), source, capture.chooser());
    }

    /** A table that was dropped or retired stays, so that its last changes drain. */
    @Override
    public Set<TableName> admitted() {
        return admitted;
    }

    @Override
    public void sawPartition(long tableOid, long partitionOid) {
        tablesOfLoggedPartitions.put(partitionOid, tableOid);
    }

    Map<TableName, CapturedTable> captured() {
        return captured;
    }

    void look(Connection connection) throws SQLException {
        Map<TableName, SourceTable> known =
                stores.tables().of(source).stream().collect(Collectors.toMap(SourceTable::name, table -> table));
        Map<Long, Long> logged = Map.copyOf(tablesOfLoggedPartitions);
        Publication publication = publication(connection);
        List<Choice> choices = survey.take(
                connection, publication, (table, targetName) -> stores.tables().rivalFor(source, table, targetName));
        List<CapturedTable> wanted = choices.stream()
                .filter(choice -> !known.containsKey(choice.name())
                        || !known.get(choice.name()).retired())
                .filter(CapturedTable.class::isInstance)
                .map(CapturedTable.class::cast)
                .toList();
        List<Refusal> refusals = choices.stream()
                .filter(Refusal.class::isInstance)
                .map(Refusal.class::cast)
                .toList();
        forgetVanished(connection, known.values(), choices);
        admit(known.values(), wanted, refusals);
        if (capture.settings().publication() == null
                && publication.align(
                        connection, wanted.stream().map(CapturedTable::catalog).toList())) {
            publication = publication(connection);
        }
        Publication aligned = publication;
        captured = wanted.stream()
                .filter(table -> aligned.entryOf(table.catalog()).isPresent())
                .collect(Collectors.toMap(Choice::name, table -> table));

        refuse(known, refusals);
        accept(known, wanted, aligned);
        distrustForUnknownPartitions(known.values(), wanted, logged);
    }

    /** A partition that came and went between two looks has left rows in the targets, under bounds that nobody knows. */
    private void distrustForUnknownPartitions(
            Collection<SourceTable> known, List<CapturedTable> wanted, Map<Long, Long> logged) {
        if (knownPartitions.isEmpty()) {
            known.stream()
                    .map(SourceTable::facts)
                    .filter(Objects::nonNull)
                    .forEach(
                            facts -> TableFacts.parse(facts).leaves().forEach(leaf -> knownPartitions.add(leaf.oid())));
        }
        wanted.forEach(table -> table.catalog().leaves().forEach(leaf -> knownPartitions.add(leaf.oid())));
        logged.forEach((partition, table) -> {
            if (knownPartitions.add(partition)) {
                stores.tables().distrustUnlessPublishedAs(source, table, null);
            }
            tablesOfLoggedPartitions.remove(partition);
        });
    }

    private Publication publication(Connection connection) throws SQLException {
        String name = capture.properties().publicationOf(source);
        return Publication.read(connection, name)
                .filter(Publication::isComplete)
                .orElseThrow(() -> new Discontinuity(
                        "its publication %s was dropped, or no longer carries every change".formatted(name)));
    }

    private void admit(Collection<SourceTable> known, List<CapturedTable> wanted, List<Refusal> refusals) {
        var next = new HashSet<>(admitted);
        known.stream()
                .filter(table -> table.refusal() == null)
                .map(SourceTable::name)
                .filter(capture.settings()::selects)
                .forEach(next::add);
        if (admitted.isEmpty()) {
            stores.changes().holding(source).changes().stream()
                    .map(SchemaChange::table)
                    .filter(capture.settings()::selects)
                    .forEach(next::add);
        }
        wanted.forEach(table -> next.add(table.name()));
        refusals.forEach(refusal -> next.remove(refusal.name()));
        if (!next.equals(admitted)) {
            admitted = next;
        }
    }

    /** Comes before a new name is admitted, so that none of a renamed table's changes passes undecided. */
    private void forgetVanished(Connection connection, Collection<SourceTable> known, List<Choice> choices)
            throws SQLException {
        Set<TableName> present = choices.stream().map(Choice::name).collect(Collectors.toSet());
        for (SourceTable table : known) {
            if (present.contains(table.name())) {
                continue;
            }
            TableSchema successor = successorOf(table, choices).orElse(null);
            var now = new Version(capture.epoch(), Slot.endOfLog(connection), 0, 0);
            stores.transaction().executeWithoutResult(status -> {
                stores.tables().forget(source, table.name());
                stores.syncs().cancelTable(source, table.name());
                if (!table.retired() && capture.settings().selects(table.name())) {
                    stores.shapes().gone(source, table.name(), successor, now);
                }
            });
        }
    }

    /** A renamed table may be refused for a moment, while the old name still has its name in the targets. */
    private Optional<TableSchema> successorOf(SourceTable table, List<Choice> choices) {
        return choices.stream()
                .filter(choice -> choice.catalog().oid() == table.oid())
                .findFirst()
                .flatMap(choice -> choice instanceof CapturedTable renamed
                        ? Optional.of(renamed.register(stores.schemas(), source, renamed.name()))
                        : stores.shapes()
                                .last(source, table.name())
                                .map(last ->
                                        stores.schemas().register(source, choice.name(), last.columns(), last.key())));
    }

    private void refuse(Map<TableName, SourceTable> known, List<Refusal> refusals) {
        for (Refusal refusal : refusals) {
            SourceTable before = known.get(refusal.name());
            if (before == null || !refusal.text().equals(before.refusal())) {
                stores.tables().refuse(source, refusal.name(), refusal.catalog().oid(), refusal.text());
                stores.syncs().cancelTable(source, refusal.name());
            }
        }
        List<TableName> names = refusals.stream().map(Refusal::name).toList();
        if (!names.equals(refused)) {
            if (names.isEmpty()) {
                stores.alerts().clear(source, REFUSED_ALERT);
            } else {
                stores.alerts()
                        .raise(
                                source,
                                REFUSED_ALERT,
                                "Not captured: %s. The source's status gives each cause and remedy."
                                        .formatted(names.stream()
                                                .map(TableName::id)
                                                .collect(joining(", "))));
            }
            refused = names;
        }
    }

    private void accept(Map<TableName, SourceTable> known, List<CapturedTable> wanted, Publication publication) {
        var jobs = new HashMap<String, Long>();
        for (CapturedTable table : wanted) {
            TableName name = table.name();
            TableName targetName = capture.properties().nameInTargets(source, name);
            // A table too busy to be published has no entry yet. Its sync waits, and begins anew with the entry.
            TableFacts facts = TableFacts.of(
                    table,
                    publication.entryOf(table.catalog()).orElse(0L),
                    targetName,
                    capture.properties().targetsOf(source, name));
            SourceTable before = known.get(name);
            String factsBefore = before == null ? null : before.facts();
            if (before != null
                    && facts.json().equals(factsBefore)
                    && before.leftOut().equals(table.leftOut())) {
                continue;
            }
            var now = new SourceTable(
                    name,
                    table.catalog().oid(),
                    null,
                    table.register(stores.schemas(), source, name).version(),
                    table.leftOut(),
                    facts.json(),
                    false);
            stores.transaction().executeWithoutResult(status -> {
                if (stores.tables().accept(source, now, targetName, factsBefore)) {
                    if (factsBefore == null) {
                        stores.shapes().back(source, name);
                    }
                    boolean untold = factsBefore != null
                            && stores.syncs().open(source).stream()
                                    .anyMatch(sync ->
                                            sync.table().equals(name) && sync.status() == TableSync.Status.WAITING);
                    facts.needSince(factsBefore, untold).ifPresent(need -> request(name, need, jobs));
                }
            });
        }
    }

    /** Tables that need a sync for the same reason share a job, unless somebody has asked for theirs already. */
    private void request(TableName table, TableFacts.Need need, Map<String, Long> jobs) {
        long job = stores.syncs()
                .unsentJobOf(source, table)
                .orElseGet(() -> jobs.computeIfAbsent(
                        need.reason(), reason -> stores.jobs().open(source, Audit.SYSTEM, reason)));
        need.scopes().forEach(scope -> stores.syncs().require(job, source, table, scope));
    }
}
