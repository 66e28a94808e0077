package io.lazaret.store.contract;

import io.lazaret.core.contract.Contract;
import io.lazaret.core.error.LazaretException;
import io.lazaret.store.audit.Audit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/**
 * Changes which contracts are in force. A contract's newest version is the text that its file last had, so a rollback
 * holds, across restarts too, until the file differs from that.
 */
@Repository
public class ContractHistory {
    private final JdbcClient jdbc;
    private final Contracts contracts;
    private final Audit audit;

    ContractHistory(JdbcClient jdbc, Contracts contracts, Audit audit) {
        this.jdbc = jdbc;
        this.contracts = contracts;
        this.audit = audit;
    }

    public static String subject(String name) {
        return "contract:" + name;
    }

    /**
     * Makes a new version of each contract whose file has changed.
     *
     * @param complete whether these are all the files, so that a contract without one has been removed
     */
    @Transactional
    public void publish(Collection<ContractFile> files, boolean complete) {
        Map<String, Integer> before = lockVersionsInForce();
        Map<String, Integer> after = new TreeMap<>(before);
        for (ContractFile file : files) {
            String name = file.contract().name();
            if (!before.containsKey(name) || !versions(name).get(0).text().equals(file.text())) {
                int version = jdbc.sql(
                                "insert into contract_version (name, file, text) values (?, ?, ?) returning version")
                        .params(name, file.file(), file.text())
                        .query(Integer.class)
                        .single();
                after.put(name, version);
                audit.record(
                        Audit.SYSTEM,
                        "CONTRACT_CHANGED",
                        subject(name),
                        "Version %d, from %s".formatted(version, file.file()));
            }
        }
        for (String name : before.keySet()) {
            if (complete
                    && files.stream().noneMatch(file -> file.contract().name().equals(name))) {
                after.remove(name);
                audit.record(Audit.SYSTEM, "CONTRACT_REMOVED", subject(name), "Its file is gone");
            }
        }
        if (!after.equals(before)) {
            putInForce(after);
        }
    }

    /**
     * Puts an earlier version in force.
     *
     * @param from the version that the actor believes to be in force
     */
    @Transactional
    public void rollBack(String name, int from, int to, String actor, String reason) {
        Map<String, Integer> inForce = lockVersionsInForce();
        if (!Objects.equals(inForce.get(name), from)) {
            throw LazaretException.conflict(
                    "STALE_CONTRACT",
                    "Version %d of %s is no longer in force. Nothing was changed. Look at the contract again."
                            .formatted(from, name));
        }
        if (from == to || versions(name).stream().noneMatch(version -> version.version() == to)) {
            throw LazaretException.invalid(
                    "BAD_ROLLBACK",
                    "%d is not another version of %s. Nothing was changed. Choose one from its history."
                            .formatted(to, name));
        }
        requireSameIds(contracts.version(to).contract());
        inForce.put(name, to);
        putInForce(inForce);
        audit.record(
                actor, "CONTRACT_ROLLED_BACK", subject(name), "From version %d to %d: %s".formatted(from, to, reason));
    }

    /** Events keep the ids that they came under, so with another id field one that is sent again would count twice. */
    public void requireSameIds(Contract contract) {
        List<ContractVersion> versions = versions(contract.name());
        if (!contract.isStream() || versions.isEmpty()) {
            return;
        }
        String used = contracts
                .latest()
                .named(contract.name())
                .orElseGet(() -> contracts.version(versions.get(0).version()))
                .contract()
                .idField();
        if (!Objects.equals(used, contract.idField()) && hasPassedEvents(contract.name())) {
            throw LazaretException.conflict(
                    "ID_FIELD_CHANGED",
                    "The stream %s has delivered events %s, and under another id_field one that is sent again would count twice. Keep it so, or begin a new stream."
                            .formatted(
                                    contract.name(), used == null ? "without an id_field" : "by the id_field " + used));
        }
    }

    private boolean hasPassedEvents(String stream) {
        return jdbc.sql("select exists (select from validation_count where source = ? and outcome = 'PASSED')")
                .param(stream)
                .query(Boolean.class)
                .single();
    }

    /** Newest first. */
    public List<ContractVersion> versions(String name) {
        return jdbc.sql(
                        "select version, name, file, text, created_at from contract_version where name = ? order by version desc")
                .param(name)
                .query(ContractVersion.class)
                .list();
    }

    /** The latest older version that was in force before this one. One that had been rolled back by then is passed over. */
    public Optional<Integer> predecessor(int version) {
        return jdbc.sql("""
                        select old.version
                        from contract_version this
                        join contract_version old on old.name = this.name and old.version < this.version
                        join contract_edition e on old.version = any (e.versions)
                        where this.version = :version
                          and e.edition < (select min(edition) from contract_edition where :version = any (versions))
                        order by e.edition desc limit 1""").param("version", version).query(Integer.class).optional();
    }

    private Map<String, Integer> lockVersionsInForce() {
        jdbc.sql("lock table contract_edition in exclusive mode").update();
        Map<String, Integer> versions = new TreeMap<>();
        contracts
                .latest()
                .chains()
                .forEach(chain -> versions.put(chain.contract().name(), chain.version()));
        return versions;
    }

    private void putInForce(Map<String, Integer> versions) {
        jdbc.sql("insert into contract_edition (versions) values (?)")
                .param(versions.values().toArray(Integer[]::new))
                .update();
        contracts.refreshAfterCommit();
    }
}
