package io.lazaret.control.proof;

import static java.util.Objects.requireNonNull;

import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.ledger.Ledger;
import io.lazaret.store.ledger.LedgerLine;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** The ledger that accounts for every record, by source or stream and day. */
@Service
@MayBrowse
public class Ledgers {
    private static final int USUAL_DAYS = 7;
    private static final int MOST_DAYS = 366;

    /** The lines of some days, both ends included. {@code balanced} says that no line has a surplus. */
    public record Statement(LocalDate from, LocalDate to, boolean balanced, List<LedgerLine> items) {}

    private final LazaretProperties properties;
    private final Contracts contracts;
    private final Ledger ledger;
    private final Clock clock;

    Ledgers(LazaretProperties properties, Contracts contracts, Ledger ledger, Clock clock) {
        this.properties = properties;
        this.contracts = contracts;
        this.ledger = ledger;
        this.clock = clock;
    }

    /** Sources and streams. */
    @Narrowed(Right.BROWSE)
    public List<String> names() {
        return properties.sourcesAndStreams(contracts.current()).stream()
                .filter(name -> Actor.current().may(Right.BROWSE, name))
                .toList();
    }

    /** Without a source, all of them. Without days, the last seven. */
    @Narrowed(Right.BROWSE)
    public Statement read(@Nullable String source, @Nullable String from, @Nullable String to) {
        LocalDate last = day(to).orElseGet(() -> LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC));
        LocalDate first = day(from).orElseGet(() -> last.minusDays(USUAL_DAYS - 1));
        if (first.isAfter(last) || !first.plusDays(MOST_DAYS).isAfter(last)) {
            throw LazaretException.invalid(
                    "BAD_PARAMETER",
                    "From must not lie after to, and they may span %d days at most.".formatted(MOST_DAYS));
        }
        List<LedgerLine> lines = select(source).stream()
                .flatMap(name -> ledger.between(name, first, last).stream())
                .toList();
        return new Statement(first, last, lines.stream().allMatch(line -> line.surplus() == 0), lines);
    }

    /** The one that is named, which must exist, or else all. */
    @Narrowed(Right.BROWSE)
    public List<String> select(@Nullable String source) {
        List<String> names = names();
        boolean all = source == null || source.isEmpty();
        if (!all) {
            Actor.current().require(Right.BROWSE, requireNonNull(source));
        }
        if (!all && !names.contains(source)) {
            throw LazaretException.notFound(
                    "UNKNOWN_SOURCE",
                    "There is no source or stream '%s'. There are: %s.".formatted(source, String.join(", ", names)));
        }
        return names.stream().filter(name -> all || name.equals(source)).toList();
    }

    private static Optional<LocalDate> day(@Nullable String text) {
        if (text == null || text.isEmpty()) {
            return Optional.empty();
        }
        try {
            LocalDate day = LocalDate.parse(text);
            if (day.getYear() >= LocalDate.EPOCH.getYear() && day.getYear() <= 9999) {
                return Optional.of(day);
            }
        } catch (DateTimeParseException e) {
            throw badDay();
        }
        throw badDay();
    }

    private static LazaretException badDay() {
        return LazaretException.invalid("BAD_PARAMETER", "Write a day as 2026-03-31, from 1970 on.");
    }
}
