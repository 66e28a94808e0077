package io.lazaret.control.schema;

import io.lazaret.control.browse.Page;
import io.lazaret.control.gate.StatedReason;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.core.contract.Contract;
import io.lazaret.core.contract.Field;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.Decision;
import io.lazaret.core.schema.ShapeChange;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.quarantine.Census;
import io.lazaret.store.quarantine.GroupTally;
import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.store.schema.MigrationProgress;
import io.lazaret.store.schema.SchemaChange;
import io.lazaret.store.schema.SchemaChanges;
import io.lazaret.store.shadow.Shadows;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Seeing the schema changes that need a decision, and making it. The sinks and the replay worker do the rest. */
@Service
@MayBrowse
@Transactional(readOnly = true)
public class SchemaDecisions {
    /** A {@link Decision} with its reason. */
    public record Request(
            Decision.@Nullable Choice choice,
            @Nullable List<ColumnRequest> columns,
            @Nullable String reason) {
        Decision decision() {
            List<ColumnRequest> given = Objects.requireNonNullElse(columns, List.of());
            return new Decision(
                    required(choice),
                    given.stream()
                            .map(Request::required)
                            .map(column -> new Decision.ColumnChoice(
                                    required(column.name()), required(column.choice()), column.to()))
                            .toList());
        }

        private static <T> T required(@Nullable T part) {
            if (part == null) {
                throw LazaretException.invalid(
                        "BAD_DECISION",
                        "Give a choice, and for each column a name and a choice. Nothing was approved.");
            }
            return part;
        }
    }

    public record ColumnRequest(
            @Nullable String name,
            Decision.@Nullable Fate choice,
            @Nullable String to) {}

    private final SchemaChanges changes;
    private final MigrationProgress progress;
    private final Census census;
    private final Contracts contracts;
    private final Shadows shadows;

    SchemaDecisions(
            SchemaChanges changes, MigrationProgress progress, Census census, Contracts contracts, Shadows shadows) {
        this.changes = changes;
        this.progress = progress;
        this.census = census;
        this.contracts = contracts;
        this.shadows = shadows;
    }

    /** Newest first. */
    @Narrowed(Right.BROWSE)
    public Page<SchemaChangeView> list(SchemaChange.@Nullable Status status, Page.Request request) {
        return request.fetchNewest(
                        (before, limit) -> changes.newest(status, before, limit),
                        change -> Actor.current().may(Right.BROWSE, change.source()),
                        SchemaChange::id)
                .map(this::view);
    }

    @Narrowed(Right.BROWSE)
    public SchemaChangeView get(long id) {
        SchemaChange change = changes.get(id);
        Actor.current().require(Right.BROWSE, change.source());
        return view(change);
    }

    /** The one approval, which migrates every target and replays the group. It cannot be taken back. */
    @Narrowed(Right.REPAIR)
    @Transactional
    public SchemaChangeView approve(long id, Request request) {
        SchemaChange change = changes.lock(id);
        Actor.current().require(Right.REPAIR, change.source());
        if (change.approval() != null) {
            throw LazaretException.conflict(
                    "SCHEMA_CHANGE_DECIDED",
                    "%s has already decided schema change %d. Nothing was changed."
                            .formatted(change.requireApproval().by(), id));
        }
        shadowInTheWayOf(change).ifPresent(why -> {
            throw LazaretException.conflict("SHADOW_OPEN", why + " Nothing was approved.");
        });
        Decision decision = request.decision();
        change.change().check(decision);
        changes.approve(
                change,
                decision,
                StatedReason.require(request.reason()),
                Actor.current().name());
        return get(id);
    }

    private SchemaChangeView view(SchemaChange stored) {
        ShapeChange change = stored.change();
        Integer group = stored.groupId();
        List<GroupTally> tallies = group == null ? List.of() : census.tallies(RecordFilter.ofGroup(group));
        return new SchemaChangeView(
                stored.id(),
                stored.source(),
                stored.table().id(),
                change.kind(),
                change.kind() == ShapeChange.Kind.TABLE_RENAMED
                        ? change.after().table().id()
                        : null,
                stored.status(),
                change.summary(),
                stored.owner(),
                stored.seenAt(),
                SchemaChangeView.Line.of(change.difference()),
                change.before().key(),
                change.after().key(),
                change.choices(),
                change.suggestion(),
                stored.approval(),
                group,
                tallies.stream()
                        .filter(tally -> tally.status().isOpen())
                        .mapToLong(GroupTally::records)
                        .sum(),
                GroupTally.byStatus(tallies),
                stored.approval() == null ? warnings(stored) : List.of(),
                progress.waitsFor(stored));
    }

    private Optional<String> shadowInTheWayOf(SchemaChange change) {
        return shadows.open(change.source()).stream()
                .filter(shadow -> change.change().concerns(shadow.name()))
                .map(shadow -> "The table has shadow %d, which an operator must end first.".formatted(shadow.id()))
                .findFirst();
    }

    private List<String> warnings(SchemaChange stored) {
        ShapeChange change = stored.change();
        var warnings = new ArrayList<String>();
        shadowInTheWayOf(stored).ifPresent(warnings::add);
        Contract before =
                contracts.current().forTable(stored.source(), stored.table()).contract();
        Contract after = contracts
                .current()
                .forTable(stored.source(), change.after().table())
                .contract();
        if (!before.name().equals(after.name())) {
            warnings.add("Under its new name the table is not judged by the same contract. Mend the contracts first.");
        }
        change.difference().removed().stream()
                .map(Column::name)
                .filter(column -> checks(after, column))
                .forEach(column -> warnings.add(
                        "The contract %s still checks %s. Mend it first, or every replayed row is held as UNKNOWN_COLUMN."
                                .formatted(after.name(), column)));
        if (!change.choices().contains(Decision.Choice.MIGRATE)) {
            long stranded = Drains.openRecords(census, stored.source(), stored.table());
            if (stranded > 0) {
                warnings.add(
                        "The table has %,d held under its old key or name. Any choice but KEEP supersedes them, so repair them first if they matter."
                                .formatted(stranded));
            }
        }
        return warnings;
    }

    private static boolean checks(Contract contract, String column) {
        return contract.field(column).filter(Field::isChecked).isPresent()
                || contract.rules().stream().anyMatch(rule -> rule.variables().contains(column));
    }
}
