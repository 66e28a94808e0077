package io.lazaret.control.contract;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.DeltaType;
import io.lazaret.control.gate.StatedReason;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayAdminister;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.core.contract.Contract;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.contract.ContractHistory;
import io.lazaret.store.contract.ContractVersion;
import io.lazaret.store.contract.Contracts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.stereotype.Service;

/** The contracts in force, their history, and the way back to an earlier version. */
@Service
@MayBrowse
public class ContractCatalog {
    public enum Kind {
        STREAM,
        TABLE
    }

    /**
     * A contract that is in force.
     *
     * @param version the one in force
     * @param rolledBack whether that is not the text of its file
     */
    public record ContractSummary(
            String name,
            Kind kind,
            @Nullable String owner,
            int version,
            int latestVersion,
            boolean rolledBack,
            Instant changedAt) {}

    /**
     * All that is known of a contract.
     *
     * @param version the one in force, which is absent once its file has been removed
     * @param versions newest first
     */
    public record ContractDetail(
            String name, @Nullable Integer version, List<ContractVersion> versions, List<Audit.Entry> history) {}

    public record DiffLine(Edit edit, String text) {
        public enum Edit {
            SAME,
            REMOVED,
            ADDED
        }
    }

    /** Every line of both versions. */
    public record ContractDiff(int from, int to, List<DiffLine> lines) {}

    private final Contracts contracts;
    private final ContractHistory history;
    private final Audit audit;
    private final Set<String> sources;

    ContractCatalog(Contracts contracts, ContractHistory history, Audit audit, LazaretProperties properties) {
        this.sources = properties.sources().keySet();
        this.contracts = contracts;
        this.history = history;
        this.audit = audit;
    }

    @Narrowed(Right.BROWSE)
    public List<ContractSummary> list() {
        return contracts.latest().chains().stream()
                .filter(chain -> isVisible(chain.contract().name()))
                .map(this::summary)
                .toList();
    }

    @Narrowed(Right.BROWSE)
    public ContractDetail get(String name) {
        if (!isVisible(name)) {
            throw new AccessDeniedException("The contract is for other sources.");
        }
        List<ContractVersion> versions = history.versions(name);
        if (versions.isEmpty()) {
            throw LazaretException.notFound(
                    "UNKNOWN_CONTRACT",
                    "There is no contract '%s'. It is named as its stream: or table: line has it.".formatted(name));
        }
        return new ContractDetail(
                name,
                contracts.latest().named(name).map(RuleChain::version).orElse(null),
                versions,
                audit.about(ContractHistory.subject(name)));
    }

    @Narrowed(Right.BROWSE)
    public ContractVersion version(String name, int version) {
        return get(name).versions().stream()
                .filter(known -> known.version() == version)
                .findFirst()
                .orElseThrow(() -> LazaretException.notFound(
                        "UNKNOWN_RULE_VERSION", "%s has no version %d.".formatted(name, version)));
    }

    /** By default, what the newest version changed in the one before it. */
    @Narrowed(Right.BROWSE)
    public ContractDiff diff(String name, @Nullable Integer from, @Nullable Integer to) {
        List<ContractVersion> versions = get(name).versions();
        ContractVersion after = to == null ? versions.get(0) : version(name, to);
        ContractVersion before = from == null
                ? versions.stream()
                        .filter(known -> known.version() < after.version())
                        .findFirst()
                        .orElse(after)
                : version(name, from);
        List<DiffLine> lines = new ArrayList<>();
        for (AbstractDelta<String> delta : DiffUtils.diff(
                        before.text().lines().toList(), after.text().lines().toList(), true)
                .getDeltas()) {
            if (delta.getType() == DeltaType.EQUAL) {
                delta.getSource().getLines().forEach(line -> lines.add(new DiffLine(DiffLine.Edit.SAME, line)));
            } else {
                delta.getSource().getLines().forEach(line -> lines.add(new DiffLine(DiffLine.Edit.REMOVED, line)));
                delta.getTarget().getLines().forEach(line -> lines.add(new DiffLine(DiffLine.Edit.ADDED, line)));
            }
        }
        return new ContractDiff(before.version(), after.version(), lines);
    }

    /**
     * Puts another version in force until the contract's file changes again.
     *
     * @param to by default the one that was in force before
     */
    @MayAdminister
    public ContractDetail rollBack(String name, @Nullable Integer to, @Nullable String reason) {
        String why = StatedReason.require(reason);
        Integer inForce = get(name).version();
        if (inForce == null) {
            throw LazaretException.conflict(
                    "CONTRACT_REMOVED",
                    "The file of %s has been removed. Nothing was changed. Put it back to have the contract again."
                            .formatted(name));
        }
        int target = Optional.ofNullable(to)
                .or(() -> history.predecessor(inForce))
                .orElseThrow(() -> LazaretException.conflict(
                        "NO_EARLIER_VERSION",
                        "No version of %s was in force before %d. Nothing was changed.".formatted(name, inForce)));
        history.rollBack(name, inForce, target, Actor.current().name(), why);
        return get(name);
    }

    /** A contract for several sources is shown to whoever has one of them. */
    private boolean isVisible(String name) {
        Actor actor = Actor.current();
        return actor.may(Right.BROWSE, null)
                || (name.contains(".")
                        ? sources.stream()
                                .anyMatch(source ->
                                        Contract.sourcesOf(name).matches(source) && actor.may(Right.BROWSE, source))
                        : actor.may(Right.BROWSE, name));
    }

    private ContractSummary summary(RuleChain chain) {
        Contract contract = chain.contract();
        ContractVersion latest = history.versions(contract.name()).get(0);
        return new ContractSummary(
                contract.name(),
                contract.isStream() ? Kind.STREAM : Kind.TABLE,
                contract.owner(),
                chain.version(),
                latest.version(),
                chain.version() != latest.version(),
                latest.createdAt());
    }
}
