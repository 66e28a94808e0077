package io.lazaret.control.schema;

import io.lazaret.control.browse.Page;
import io.lazaret.control.gate.StatedReason;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.ForSource;
import io.lazaret.control.security.MayOperate;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.control.security.Role;
import io.lazaret.core.contract.Contract;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.Mapping;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.platform.config.DeleteMode;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.contract.ContractHistory;
import io.lazaret.store.contract.ContractVersion;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.delivery.ShadowPairs;
import io.lazaret.store.schema.SchemaChanges;
import io.lazaret.store.schema.SchemaRegistry;
import io.lazaret.store.shadow.Shadow;
import io.lazaret.store.shadow.Shadow.Status;
import io.lazaret.store.shadow.Shadows;
import io.lazaret.store.source.SourceTable;
import io.lazaret.store.source.SourceTables;
import io.lazaret.store.sync.Reloads;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/**
 * Rebuilding a table beside the live one, comparing the two, and making them trade places. Each act commits in the target
 * first, and is simply repeated if the store then fails.
 */
@Service
@MayOperate
public class ShadowTables {
    private static final String MAY_SWAP = "principal.maySomewhere('OPERATE') or hasRole('ADMIN')";

    /**
     * A shadow as a person asks for it.
     *
     * @param target needed where the table has several
     * @param contractVersion of the contract that governs the table; by default whichever is in force
     * @param mapping by default the live table's
     */
    public record Request(
            @Nullable String source,
            @Nullable String table,
            @Nullable String target,
            @Nullable Integer contractVersion,
            @Nullable Mapping mapping) {}

    /**
     * What a shadow of one table can be asked for.
     *
     * @param fixed the columns by which rows are found, which no mapping may touch
     */
    public record Options(
            List<String> targets, List<Integer> contractVersions, List<Column> columns, List<String> fixed) {}

    private final LazaretProperties properties;
    private final Shadows shadows;
    private final ShadowPairs pairs;
    private final SourceTables tables;
    private final SchemaRegistry schemas;
    private final SchemaChanges changes;
    private final Contracts contracts;
    private final ContractHistory history;
    private final Reloads reloads;
    private final Audit audit;

    ShadowTables(
            LazaretProperties properties,
            Shadows shadows,
            ShadowPairs pairs,
            SourceTables tables,
            SchemaRegistry schemas,
            SchemaChanges changes,
            Contracts contracts,
            ContractHistory history,
            Reloads reloads,
            Audit audit) {
        this.properties = properties;
        this.shadows = shadows;
        this.pairs = pairs;
        this.tables = tables;
        this.schemas = schemas;
        this.changes = changes;
        this.contracts = contracts;
        this.history = history;
        this.reloads = reloads;
        this.audit = audit;
    }

    @Narrowed(Right.BROWSE)
    public Page<Shadow> list(Page.Request request) {
        return request.fetchNewest(
                shadows::newest, shadow -> Actor.current().may(Right.BROWSE, shadow.source()), Shadow::id);
    }

    @Narrowed(Right.BROWSE)
    public Shadow get(long id) {
        return allowing(Right.BROWSE, shadows.get(id));
    }

    @ForSource(Right.OPERATE)
    public Options options(String source, @Nullable String table) {
        properties.source(source);
        TableSchema shape = shapeOf(source, table);
        Contract contract = inForce(source, shape.table()).contract();
        return new Options(
                properties.targetsOf(source, shape.table()).stream()
                        .filter(target -> !properties.isIceberg(target))
                        .toList(),
                history.versions(contract.name()).stream()
                        .map(ContractVersion::version)
                        .toList(),
                shape.columns(),
                Stream.of(shape.key().stream(), contract.lookupFields().stream())
                        .flatMap(names -> names)
                        .toList());
    }

    @Narrowed(Right.OPERATE)
    @Transactional
    public Shadow start(Request request) {
        String source = Objects.requireNonNullElse(request.source(), "");
        Actor.current().require(Right.OPERATE, source);
        Options options = options(source, request.table());
        TableSchema shape = shapeOf(source, request.table());
        TableName table = shape.table();
        if (properties.source(source).deletesOf(table) == DeleteMode.HISTORY) {
            throw LazaretException.invalid(
                    "SHADOW_OF_HISTORY",
                    "%s keeps history, which a sync cannot rebuild. No shadow was started.".formatted(table));
        }
        changes.unfinished(source).stream()
                .filter(change -> change.change().concerns(table))
                .findFirst()
                .ifPresent(change -> {
                    throw LazaretException.conflict(
                            "SCHEMA_CHANGE_OPEN",
                            "Schema change %d of %s must end first. No shadow was started."
                                    .formatted(change.id(), table));
                });
        Integer version = request.contractVersion();
        if (version != null && !options.contractVersions().contains(version)) {
            throw LazaretException.invalid(
                    "UNKNOWN_RULE_VERSION",
                    "%d is no version of the contract that governs %s. No shadow was started."
                            .formatted(version, table));
        }
        if (request.mapping() != null) {
            request.mapping().check(shape, options.fixed());
        }
        String target = targetAmong(options.targets(), request.target());
        Mapping mapping = pairs.settle(target, source, table, request.mapping());
        reloads.require(source, table, "a shadow of " + table);
        Shadow shadow = shadows.add(
                        source, table, target, version, mapping, Actor.current().name())
                .orElseThrow(() -> LazaretException.conflict(
                        "SHADOW_OPEN", "%s has a shadow in %s already. End that one first.".formatted(table, target)));
        pairs.begin(shadow);
        return recorded(
                "SHADOW_STARTED",
                shadow,
                "%s.%s in %s; contract version %s; mapping %s"
                        .formatted(source, table, target, Objects.toString(version, "in force"), mapping.json()));
    }

    private static String targetAmong(List<String> fit, @Nullable String named) {
        if (named == null ? fit.size() != 1 : !fit.contains(named)) {
            throw LazaretException.invalid(
                    "TARGET_NEEDED",
                    "Name one of the table's PostgreSQL targets: %s. No shadow was started.".formatted(fit));
        }
        return named == null ? fit.get(0) : named;
    }

    @Narrowed(Right.OPERATE)
    public Shadow compare(long id) {
        Shadow shadow = require(allowing(Right.OPERATE, shadows.get(id)), "compared", Status.READY, Status.PROMOTED);
        shadows.measured(shadow, pairs.compare(shadow, shapeOf(shadow.source(), shadow.table())));
        return shadows.get(id);
    }

    /** An operator may, unless it puts another contract version in force: that is for an admin. */
    @Transactional
    @PreAuthorize(MAY_SWAP)
    public Shadow promote(long id, @Nullable String reason) {
        return swap(
                require(allowing(Right.BROWSE, shadows.lock(id)), "promoted", Status.READY),
                true,
                StatedReason.require(reason));
    }

    @Transactional
    @PreAuthorize(MAY_SWAP)
    public Shadow rollBack(long id, @Nullable String reason) {
        return swap(
                require(allowing(Right.BROWSE, shadows.lock(id)), "rolled back", Status.PROMOTED),
                false,
                StatedReason.require(reason));
    }

    private Shadow swap(Shadow shadow, boolean promoting, String reason) {
        Actor actor = Actor.current();
        RuleChain before = inForce(shadow.source(), shadow.name());
        Integer next = shadow.otherVersion();
        boolean changesRules = next != null && next != before.version();
        if (changesRules ? !actor.has(Role.ADMIN) : !actor.may(Right.OPERATE, shadow.source())) {
            throw new LazaretException(
                    LazaretException.Kind.FORBIDDEN,
                    "FORBIDDEN",
                    changesRules
                            ? "This puts contract version %d in force, which only an admin may. Nothing was changed."
                                    .formatted(next)
                            : "This leaves the contract alone, so it is for an operator. Nothing was changed.");
        }
        if (next != null && changesRules) {
            history.rollBack(
                    before.contract().name(),
                    before.version(),
                    next,
                    actor.name(),
                    "shadow %d: %s".formatted(shadow.id(), reason));
        }
        Integer other = next == null ? null : before.version();
        shadows.swapped(shadow, promoting, other);
        // Quarantine must hold exactly the rows that the live table lacks.
        if (pairs.swap(shadow, promoting, other) || changesRules) {
            reloads.require(shadow.source(), shadow.name(), "shadow %d has changed places".formatted(shadow.id()));
        }
        return recorded(promoting ? "SHADOW_PROMOTED" : "SHADOW_ROLLED_BACK", shadow, reason);
    }

    /** Drops whichever table is not live. After a promotion that gives up the way back. */
    @Transactional
    @Narrowed(Right.OPERATE)
    public Shadow end(long id) {
        Shadow shadow = require(
                allowing(Right.OPERATE, shadows.lock(id)), "ended", Status.BUILDING, Status.READY, Status.PROMOTED);
        if (properties.targets().containsKey(shadow.target())) {
            pairs.end(shadow);
        }
        Status status = shadow.status() == Status.PROMOTED ? Status.FINISHED : Status.DISCARDED;
        shadows.close(shadow, status);
        return recorded("SHADOW_" + status, shadow, "");
    }

    private RuleChain inForce(String source, TableName table) {
        return contracts.latest().forTable(source, table);
    }

    private TableSchema shapeOf(String source, @Nullable String table) {
        SourceTable captured = tables.captured(source, table);
        return schemas.get(source, captured.name(), captured.schemaVersion());
    }

    private static Shadow allowing(Right right, Shadow shadow) {
        Actor.current().require(right, shadow.source());
        return shadow;
    }

    private static Shadow require(Shadow shadow, String verb, Status... allowed) {
        if (!List.of(allowed).contains(shadow.status())) {
            throw LazaretException.conflict(
                    "SHADOW_STATUS",
                    "Shadow %d is %s, so it cannot be %s. Nothing was changed."
                            .formatted(shadow.id(), shadow.status(), verb));
        }
        return shadow;
    }

    private Shadow recorded(String action, Shadow shadow, String detail) {
        audit.record(Actor.current().name(), action, shadow.subject(), detail);
        return shadows.get(shadow.id());
    }
}
