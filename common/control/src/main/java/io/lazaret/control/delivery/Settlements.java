package io.lazaret.control.delivery;

import io.lazaret.control.security.Actor;
import io.lazaret.control.security.ForSource;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.text.Counts;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.delivery.Adjustments;
import io.lazaret.store.delivery.Settlement;
import io.lazaret.store.delivery.SettlementBook;
import io.lazaret.store.delivery.SettlementPins;
import io.lazaret.store.quarantine.Cause;
import io.lazaret.store.quarantine.Census;
import io.lazaret.store.quarantine.GroupTally;
import io.lazaret.store.quarantine.RecordFilter;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Closing a stream's books under a name, and seeing what has changed against them since. */
@Service
@MayBrowse
public class Settlements {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,62}");

    private final LazaretProperties properties;
    private final Contracts contracts;
    private final SettlementBook book;
    private final SettlementPins pins;
    private final Census census;
    private final Audit audit;
    private final TransactionTemplate transactions;
    private final Clock clock;

    Settlements(
            LazaretProperties properties,
            Contracts contracts,
            SettlementBook book,
            SettlementPins pins,
            Census census,
            Audit audit,
            TransactionTemplate transactions,
            Clock clock) {
        this.properties = properties;
        this.contracts = contracts;
        this.book = book;
        this.pins = pins;
        this.census = census;
        this.audit = audit;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Newest first. They outlast their stream's contract. */
    @ForSource(value = Right.BROWSE, named = "#stream")
    public List<Settlement> list(String stream) {
        List<Settlement> settlements = book.of(stream);
        if (settlements.isEmpty()) {
            requireStream(stream);
        }
        return settlements;
    }

    @ForSource(value = Right.BROWSE, named = "#stream")
    public Settlement get(String stream, String name) {
        return book.find(stream, name)
                .orElseThrow(() -> LazaretException.notFound(
                        "UNKNOWN_SETTLEMENT", "The stream %s has no settlement '%s'.".formatted(stream, name)));
    }

    /** Asks the settlement's target. */
    @ForSource(value = Right.BROWSE, named = "#stream")
    public Adjustments adjustments(String stream, String name) {
        return pins.adjustments(get(stream, name));
    }

    /**
     * Pins the events that a target has now.
     *
     * @param target may be left out where there is only one
     */
    @ForSource(value = Right.OPERATE, named = "#stream")
    public Settlement settle(String stream, @Nullable String name, @Nullable String target) {
        requireStream(stream);
        if (name == null || !NAME.matcher(name).matches()) {
            throw LazaretException.invalid(
                    "BAD_SETTLEMENT_NAME",
                    "A settlement needs a name such as 2026-10: up to 63 letters, digits, dots, dashes and underscores. Nothing was settled.");
        }
        if (book.find(stream, name).isPresent()) {
            throw taken(stream, name);
        }
        String chosen = target == null || target.isBlank() ? onlyTarget() : target;
        Instant at = pins.pin(chosen, stream, name, clock.instant())
                .orElseThrow(() -> LazaretException.conflict(
                        "NOTHING_TO_SETTLE",
                        "No event of %s has reached %s yet. Nothing was settled.".formatted(stream, chosen)));
        List<Settlement.Held> held = heldBackFrom(chosen, stream);
        var settlement = Settlement.of(
                stream, name, chosen, Actor.current().name(), at, pins.eventCount(chosen, stream, name), held);
        transactions.executeWithoutResult(unused -> {
            if (!book.add(settlement)) {
                throw taken(stream, name);
            }
            audit.record(
                    settlement.author(),
                    "SETTLED",
                    "source:" + stream,
                    "%s in %s: %s, %d still held"
                            .formatted(
                                    name,
                                    chosen,
                                    Counts.text(settlement.eventCount(), "event"),
                                    settlement.heldCount()));
        });
        return settlement;
    }

    private List<Settlement.Held> heldBackFrom(String target, String stream) {
        var counts = new TreeMap<String, Long>();
        for (GroupTally tally : census.tallies(RecordFilter.ANY)) {
            Cause cause = tally.group().cause();
            if (tally.status().isOpen()
                    && cause.source().equals(stream)
                    && (cause.target() == null || target.equals(cause.target()))) {
                counts.merge(String.join(", ", cause.reasonCodes()), tally.records(), Long::sum);
            }
        }
        return counts.entrySet().stream()
                .map(count -> new Settlement.Held(count.getKey(), count.getValue()))
                .toList();
    }

    private String onlyTarget() {
        Set<String> targets = properties.targets().keySet();
        if (targets.size() != 1) {
            throw LazaretException.invalid(
                    "TARGET_NEEDED",
                    "Say which of the targets %s to settle in. Nothing was settled.".formatted(targets));
        }
        return targets.iterator().next();
    }

    private void requireStream(String stream) {
        if (!contracts.current().streams().contains(stream)) {
            throw LazaretException.notFound(
                    "UNKNOWN_STREAM", "There is no stream '%s'. A stream needs a contract.".formatted(stream));
        }
    }

    private static LazaretException taken(String stream, String name) {
        return LazaretException.conflict(
                "SETTLEMENT_EXISTS",
                "%s has a settlement '%s' already, and it never changes. Choose another name.".formatted(stream, name));
    }
}
