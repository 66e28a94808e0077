package io.lazaret.validation.contract;

import io.lazaret.core.contract.Contract;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Rulebook;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.source.SourceTable;
import io.lazaret.store.source.SourceTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Raises an alert while a table's contract applies to no table, since a misspelt name would leave rows unchecked. */
@Component
class UnusedContracts {
    private static final String UNUSED_ALERT = "UNUSED_CONTRACT";

    private final LazaretProperties properties;
    private final Contracts contracts;
    private final SourceTables tables;
    private final Alerts alerts;
    private @Nullable List<String> reported;

    UnusedContracts(LazaretProperties properties, Contracts contracts, SourceTables tables, Alerts alerts) {
        this.properties = properties;
        this.contracts = contracts;
        this.tables = tables;
        this.alerts = alerts;
    }

    void check() {
        Rulebook rulebook = contracts.current();
        List<String> unused = new ArrayList<>(rulebook.chains().stream()
                .map(RuleChain::contract)
                .filter(contract -> !contract.isStream())
                .map(Contract::name)
                .toList());
        for (String source :
                unused.isEmpty() ? Set.<String>of() : properties.sources().keySet()) {
            List<SourceTable> known = tables.of(source);
            // A source that has not been reached yet may have any table.
            unused.removeIf(name -> known.isEmpty() && Contract.sourcesOf(name).matches(source));
            known.forEach(table -> unused.remove(
                    rulebook.forTable(source, table.name()).contract().name()));
        }
        if (unused.equals(reported)) {
            return;
        }
        if (unused.isEmpty()) {
            alerts.clear(ContractWatcher.ALERT_SOURCE, UNUSED_ALERT);
        } else {
            alerts.raise(
                    ContractWatcher.ALERT_SOURCE,
                    UNUSED_ALERT,
                    "No captured table is governed by %s, so nothing is checked by that. Mend the name and mind its case, or remove the file."
                            .formatted(String.join(", ", unused)));
        }
        reported = unused;
    }
}
