package io.lazaret.control.contract;

import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.contract.ContractVersion;
import io.lazaret.store.count.Outcome;
import io.lazaret.store.count.ValidationCounts;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;

/** What a contract has found lately. Warnings and drops leave no record in quarantine, so this is where they show. */
@Service
@MayBrowse
public class ContractFindings {
    private static final int LONGEST_HOURS = 24 * 31;

    /**
     * The records of one table or stream that had one code.
     *
     * @param outcome {@code PASSED} for a warning
     */
    public record Finding(String source, String table, int ruleVersion, Outcome outcome, String code, long records) {}

    private final ContractCatalog catalog;
    private final LazaretProperties properties;
    private final ValidationCounts counts;

    ContractFindings(ContractCatalog catalog, LazaretProperties properties, ValidationCounts counts) {
        this.catalog = catalog;
        this.properties = properties;
        this.counts = counts;
    }

    /** Under any of its versions, the commonest first. */
    @Narrowed(Right.BROWSE)
    public List<Finding> ofLast(String name, int hours) {
        if (hours < 1 || hours > LONGEST_HOURS) {
            throw LazaretException.invalid("BAD_PERIOD", "hours is from 1 to " + LONGEST_HOURS + ".");
        }
        Set<Integer> versions = catalog.get(name).versions().stream()
                .map(ContractVersion::version)
                .collect(Collectors.toSet());
        Instant now = Instant.now();
        return Stream.concat(Stream.of(name), properties.sources().keySet().stream())
                .distinct()
                .filter(source -> Actor.current().may(Right.BROWSE, source))
                .flatMap(source -> counts.between(source, now.minus(Duration.ofHours(hours)), now).stream()
                        .filter(count -> versions.contains(count.ruleVersion())
                                && !count.reason().isEmpty())
                        .map(count -> new Finding(
                                source,
                                count.tableId(),
                                count.ruleVersion(),
                                count.outcome(),
                                count.reason(),
                                count.records())))
                .sorted(Comparator.comparingLong(Finding::records).reversed())
                .toList();
    }
}
