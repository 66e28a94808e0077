package io.lazaret.core.rules;

import io.lazaret.core.schema.Glob;
import io.lazaret.core.schema.TableName;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The contracts that were in force together at one time. An edition never changes: the next one takes its place. */
public final class Rulebook {
    public static final Rulebook EMPTY = new Rulebook(0, List.of());

    private record Table(String source, TableName name) {}

    private record Candidate(Glob tables, RuleChain chain) {}

    private final int edition;
    private final List<RuleChain> chains;
    private final Map<String, RuleChain> streams = new TreeMap<>();
    private final List<Candidate> candidates;
    private final Map<Table, RuleChain> chosen = new ConcurrentHashMap<>();

    public Rulebook(int edition, Collection<RuleChain> chains) {
        this.edition = edition;
        this.chains = chains.stream()
                .sorted(Comparator.comparing(chain -> chain.contract().name()))
                .toList();
        this.chains.stream()
                .filter(chain -> chain.contract().isStream())
                .forEach(chain -> streams.put(chain.contract().name(), chain));
        candidates = this.chains.stream()
                .filter(chain -> !chain.contract().isStream())
                .sorted(Comparator.comparingInt(Rulebook::specificity).reversed())
                .map(chain -> new Candidate(new Glob(chain.contract().name()), chain))
                .toList();
    }

    public int edition() {
        return edition;
    }

    /** In the order of their names. */
    public List<RuleChain> chains() {
        return chains;
    }

    /** The contract of this name: a stream's, or a table glob as it is written. */
    public Optional<RuleChain> named(String name) {
        return chains.stream()
                .filter(chain -> chain.contract().name().equals(name))
                .findFirst();
    }

    public Set<String> streams() {
        return Collections.unmodifiableSet(streams.keySet());
    }

    public Optional<RuleChain> forStream(String stream) {
        return Optional.ofNullable(streams.get(stream));
    }

    /** For a source or a stream alike. */
    public RuleChain forRecordsOf(String source, TableName table) {
        return forStream(source).orElseGet(() -> forTable(source, table));
    }

    /** Of several globs that match, the one that spells out most of the name. */
    public RuleChain forTable(String source, TableName table) {
        return chosen.computeIfAbsent(
                new Table(source, table),
                key -> candidates.stream()
                        .filter(candidate -> candidate.tables().matches(source + "." + table.id()))
                        .map(Candidate::chain)
                        .findFirst()
                        .orElse(RuleChain.NONE));
    }

    /** An exact name comes before a glob that spells out as much. */
    private static int specificity(RuleChain chain) {
        String name = chain.contract().name();
        int spelled = name.replaceAll("[*?]", "").length();
        return 2 * spelled + (spelled == name.length() ? 1 : 0);
    }
}
