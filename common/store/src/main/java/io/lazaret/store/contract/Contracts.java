package io.lazaret.store.contract;

import io.lazaret.core.contract.ContractParser;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Rulebook;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The contracts in force, and all that ever were. It is cheap enough to ask for every batch. */
@Repository
public class Contracts {
    private static final long FRESH_NANOS = Duration.ofMillis(500).toNanos();

    private record Seen(Rulebook rulebook, long atNanos) {}

    private final JdbcClient jdbc;
    private final Map<Integer, RuleChain> chains = new ConcurrentHashMap<>(Map.of(0, RuleChain.NONE));
    private final Map<Integer, Rulebook> editions = new ConcurrentHashMap<>(Map.of(0, Rulebook.EMPTY));
    private volatile @Nullable Seen seen;

    Contracts(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** What is in force, or was half a second ago. */
    public Rulebook current() {
        Seen last = seen;
        if (last == null || System.nanoTime() - last.atNanos() > FRESH_NANOS) {
            last = new Seen(latest(), System.nanoTime());
            seen = last;
        }
        return last.rulebook();
    }

    /** Makes this process see its own change at once. */
    void refreshAfterCommit() {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                seen = null;
            }
        });
    }

    /** What is in force, as the caller's transaction sees it. */
    public Rulebook latest() {
        return edition(jdbc.sql("select coalesce(max(edition), 0) from contract_edition")
                .query(Integer.class)
                .single());
    }

    public Rulebook edition(int edition) {
        return remembered(
                editions,
                edition,
                () -> new Rulebook(
                        edition,
                        jdbc
                                .sql("select versions from contract_edition where edition = ?")
                                .param(edition)
                                .query((row, number) ->
                                        List.of((Integer[]) row.getArray(1).getArray()))
                                .optional()
                                .orElseThrow(() -> unknown("edition " + edition + " of the contracts"))
                                .stream()
                                .map(this::version)
                                .toList()));
    }

    /** Rule version 0 is that of a table without a contract. */
    public RuleChain version(int version) {
        return remembered(
                chains,
                version,
                () -> jdbc.sql("select file, text from contract_version where version = ?")
                        .param(version)
                        .query((row, number) ->
                                new RuleChain(ContractParser.parse(row.getString(1), row.getString(2)), version))
                        .optional()
                        .orElseThrow(() -> unknown("rule version " + version)));
    }

    /** Loads outside the map's lock: a thread that waited there could hold the connection that the loader needs. */
    private static <T> T remembered(Map<Integer, T> known, int number, Supplier<T> loader) {
        T found = known.get(number);
        if (found != null) {
            return found;
        }
        T loaded = loader.get();
        return known.computeIfAbsent(number, key -> loaded);
    }

    private static LazaretException unknown(String what) {
        return LazaretException.notFound("UNKNOWN_RULE_VERSION", "The store has no " + what + ".");
    }
}
