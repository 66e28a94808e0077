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
import io.lazaret.core.schema.TableName;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.source.SourceTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a source's publication and table list in step with its catalog, and has a table synced whenever its stream
 * alone would not keep the targets right.
 */
final class TableWatch {
    static final String REFUSED_ALERT = "TABLES_REFUSED";

    private final Capture capture;
    private final CaptureStores stores;
    private final String source;
    private final Survey survey;
    private volatile Set<TableName> admitted = Set.of();
    private Map<TableName, CapturedTable> captured = Map.of();
    private @Nullable List<TableName> refused;

    TableWatch(Capture capture) {
        this.capture = capture;
        this.stores = capture.stores();
        this.source = capture.source();
        this.survey = new Survey(capture.properties(), source, capture.chooser());
    }

    /** The tables whose changes are published. One that was dropped or retired stays, so that its last changes drain. */
    Set<TableName> admitted() {
        return admitted;
    }

    Map<TableName, CapturedTable> captured() {
        return captured;
    }

    void look(Connection connection) throws SQLException {
        Map<TableName, SourceTable> known =
                stores.tables().of(source).stream().collect(Collectors.toMap(SourceTable::name, table -> table));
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
        forgetVanished(known, choices);
        refuse(known, refusals);
        accept(known, wanted, aligned);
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
        wanted.forEach(table -> next.add(table.name()));
        refusals.forEach(refusal -> next.remove(refusal.name()));
        if (!next.equals(admitted)) {
            admitted = next;
        }
    }

    private void forgetVanished(Map<TableName, SourceTable> known, List<Choice> choices) {
        Set<TableName> present = choices.stream().map(Choice::name).collect(Collectors.toSet());
        for (SourceTable table : known.values()) {
            if (!present.contains(table.name())) {
                stores.tables().forget(source, table.name());
                stores.syncs().cancelTable(source, table.name());
                if (table.isCaptured() && capture.settings().selects(table.name())) {
                    stores.alerts()
                            .raise(
                                    source,
                                    "TABLE_GONE:" + table.name(),
                                    "%s was dropped or renamed at the source. The targets keep its last rows under the old name."
                                            .formatted(table.name()));
                }
            }
        }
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
            // A table that was too busy to be published has no entry yet. Its sync waits, and begins anew with the
            // entry.
            Set<String> facts = TableFacts.of(
                    table,
                    publication.entryOf(table.catalog()).orElse(0L),
                    targetName,
                    capture.properties().targetsOf(source, name));
            SourceTable before = known.get(name);
            if (before != null
                    && before.facts().equals(facts)
                    && before.leftOut().equals(table.leftOut())) {
                continue;
            }
            Optional<String> reason = TableFacts.reasonToSync(before == null ? Set.of() : before.facts(), facts);
            int version = table.register(stores.schemas(), source, name).version();
            stores.transaction().executeWithoutResult(status -> {
                stores.tables()
                        .accept(
                                source,
                                new SourceTable(
                                        name,
                                        table.catalog().oid(),
                                        null,
                                        version,
                                        table.leftOut(),
                                        facts,
                                        reason.isEmpty(),
                                        false),
                                targetName);
                stores.alerts().clear(source, "TABLE_GONE:" + name);
                reason.ifPresent(why -> stores.syncs()
                        .add(
                                stores.syncs()
                                        .unsentJobOf(source, name)
                                        .orElseGet(() -> jobs.computeIfAbsent(
                                                why, text -> stores.jobs().open(source, Audit.SYSTEM, text))),
                                source,
                                name,
                                null));
            });
        }
    }
}
