package io.lazaret.store.ledger;

import io.lazaret.core.schema.TableName;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.delivery.TargetCounts;
import io.lazaret.store.delivery.TargetTally;
import io.lazaret.store.ledger.LedgerLine.Account;
import io.lazaret.store.ledger.LedgerLine.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** Sets validation's counts against the targets'. Each side commits its counts with its offsets, so crashes change neither. */
@Repository
public class Ledger {
    private static final TargetTally NOTHING = new TargetTally(0, 0, 0, 0);

    private final JdbcClient jdbc;
    private final LazaretProperties properties;

    Ledger(JdbcClient jdbc, LazaretProperties properties) {
        this.jdbc = jdbc;
        this.properties = properties;
    }

    /** Both days are included. The latest comes first. */
    @Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
    public List<LedgerLine> between(String source, LocalDate from, LocalDate to) {
        var judged = new HashMap<Account, Map<String, Long>>();
        // The bound on the minute is for the index, with a day to spare for clocks that disagree.
        jdbc.sql("""
                        select day, from_sync, table_id, outcome, sum(records) from validation_count
                        where source = ? and reason = '' and day between ? and ? and minute >= ? group by 1, 2, 3, 4""")
                .params(source, from, to, from.minusDays(1).atStartOfDay().atOffset(ZoneOffset.UTC))
                .query(row -> {
                    for (String target : properties.targetsOf(source, TableName.parse(row.getString(3)))) {
                        judged.computeIfAbsent(account(source, row, target), unused -> new HashMap<>())
                                .merge(row.getString(4), row.getLong(5), Long::sum);
                    }
                });
        var delivered = new HashMap<Account, TargetTally>();
        var repaired = new HashMap<Account, TargetTally>();
        jdbc.sql("""
                        select day, synced, target, batch = ?, sum(applied), sum(superseded), sum(duplicate), sum(refused)
                        from target_count where source = ? and day between ? and ? and target = any (?)
                            and batch not like 'replay:%' -- What the archive sends again is no intake.
                        group by 1, 2, 3, 4""")
                .params(isStream(source) ? "" : TargetCounts.REPAIRED_ROWS, source, from, to)
                .param(properties.targets().keySet().toArray(String[]::new))
                .query(row -> {
                    (row.getBoolean(4) ? repaired : delivered)
                            .put(
                                    account(source, row, row.getString(3)),
                                    new TargetTally(row.getLong(5), row.getLong(6), row.getLong(7), row.getLong(8)));
                });
        return Stream.concat(judged.keySet().stream(), delivered.keySet().stream())
                .distinct()
                .sorted(Comparator.comparing(Account::day)
                        .reversed()
                        .thenComparing(Account::kind)
                        .thenComparing(Account::target))
                .map(account -> LedgerLine.of(
                        account,
                        judged.getOrDefault(account, Map.of()),
                        delivered.getOrDefault(account, NOTHING),
                        repaired.getOrDefault(account, NOTHING).applied()))
                .toList();
    }

    private Account account(String source, ResultSet row, String target) throws SQLException {
        Kind ofTables = row.getBoolean(2) ? Kind.SYNCED_ROWS : Kind.CHANGES;
        return new Account(
                source, row.getObject(1, LocalDate.class), isStream(source) ? Kind.EVENTS : ofTables, target);
    }

    private boolean isStream(String source) {
        return !properties.sources().containsKey(source);
    }
}
