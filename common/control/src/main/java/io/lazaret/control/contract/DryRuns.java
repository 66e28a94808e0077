package io.lazaret.control.contract;

import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayAdminister;
import io.lazaret.core.contract.Contract;
import io.lazaret.core.contract.ContractParser;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Rulebook;
import io.lazaret.core.rules.Violation;
import io.lazaret.core.schema.Glob;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.wire.MessageReader;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.kafka.TopicTail;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.contract.ContractHistory;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.judge.Judge;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/**
 * Tries a contract on real records and changes nothing. Its counts can tell something of masked values, so it is for
 * admins, and audited.
 */
@Service
@MayAdminister
public class DryRuns {
    private static final int USUAL_LIMIT = 10_000;
    private static final int HIGHEST_LIMIT = 100_000;
    private static final Duration READING_TIME = Duration.ofSeconds(20);

    /** The version of a contract that is only being tried. */
    private static final int UNSAVED = -1;

    private final LazaretProperties properties;
    private final Contracts contracts;
    private final Judge judge;
    private final Topics topics;
    private final TopicTail tail;
    private final HeldSample heldSample;
    private final Audit audit;

    DryRuns(
            LazaretProperties properties,
            Contracts contracts,
            Judge judge,
            Topics topics,
            TopicTail tail,
            HeldSample heldSample,
            Audit audit) {
        this.properties = properties;
        this.contracts = contracts;
        this.judge = judge;
        this.topics = topics;
        this.tail = tail;
        this.heldSample = heldSample;
        this.audit = audit;
    }

    /**
     * Tries either the text of a contract or a version that the store has.
     *
     * @param limit the most recent records, and the most held ones, to judge
     */
    public DryRun run(@Nullable String text, @Nullable Integer version, @Nullable Integer limit) {
        int most = Objects.requireNonNullElse(limit, USUAL_LIMIT);
        if (most < 1 || most > HIGHEST_LIMIT) {
            throw LazaretException.invalid("BAD_LIMIT", "The limit of a dry run is from 1 to " + HIGHEST_LIMIT + ".");
        }
        var candidate = new RuleChain(contract(text, version), UNSAVED);
        String name = candidate.contract().name();
        Rulebook today = contracts.latest();
        var tried = new Rulebook(
                UNSAVED,
                Stream.concat(
                                today.chains().stream()
                                        .filter(chain ->
                                                !chain.contract().name().equals(name)),
                                Stream.of(candidate))
                        .toList());
        BiPredicate<String, TableName> governs =
                (source, table) -> candidate.contract().isStream()
                        ? source.equals(name)
                        : properties.sources().containsKey(source)
                                && tried.forTable(source, table).version() == UNSAVED;
        audit.record(
                Actor.current().name(),
                "CONTRACT_TRIED",
                ContractHistory.subject(name),
                version == null ? "A draft" : "Version " + version);

        var held = new Comparer();
        heldSample.newest(
                governs,
                most,
                (record, message) -> held.add(
                        record.group().reasons().stream()
                                .map(reason -> new Violation(reason.code(), "", reason.message()))
                                .toList(),
                        Comparer.faults(judge.verdict(message, candidate)),
                        Long.toString(record.id())));
        return new DryRun(name, recent(candidate, today, governs, most), held.result());
    }

    private Contract contract(@Nullable String text, @Nullable Integer version) {
        if (text != null && version == null) {
            return ContractParser.parse("The draft", text);
        }
        if (text == null && version != null && version > 0) {
            return contracts.version(version).contract();
        }
        throw LazaretException.invalid("BAD_DRY_RUN", "Give either the text of a contract or the number of a version.");
    }

    private DryRun.Comparison recent(
            RuleChain candidate, Rulebook today, BiPredicate<String, TableName> governs, int most) {
        List<String> sources = sourcesOf(candidate.contract(), today);
        var comparer = new Comparer();
        var reader = new MessageReader();
        for (String source : sources) {
            Instant deadline = Instant.now().plus(READING_TIME.dividedBy(sources.size()));
            tail.read(topics.raw(source), Math.max(1, most / sources.size()), deadline, bytes -> {
                Message message = reader.read(bytes);
                String where = null;
                if (message instanceof RawEvent event) {
                    where = event.provenance().recordId();
                } else if (message instanceof Change change
                        && change.after() != null
                        && governs.test(source, change.table())) {
                    where = change.eventId();
                }
                if (where != null) {
                    comparer.add(
                            Comparer.faults(judge.verdict(message, Judge.chainOf(message, today))),
                            Comparer.faults(judge.verdict(message, candidate)),
                            where);
                }
                return where != null;
            });
        }
        return comparer.result();
    }

    private List<String> sourcesOf(Contract contract, Rulebook today) {
        if (contract.isStream()) {
            return today.streams().stream().filter(contract.name()::equals).toList();
        }
        Glob sources = Contract.sourcesOf(contract.name());
        return properties.sources().keySet().stream().filter(sources::matches).toList();
    }
}
