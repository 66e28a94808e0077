package io.lazaret.system.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.platform.pg.Sql;
import io.lazaret.platform.work.Worker;
import io.lazaret.system.kit.Bank;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class AtomicKillTest {
    private final TestDatabase source = TestPostgres.shared().database("bank");
    private final TestDatabase dw = TestPostgres.shared().database("bank_dw");
    private final Bank bank = new Bank();

    @Test
    void aLargeTransactionResumesFromTheStageAndNoReadSeesAPartOfIt() throws SQLException {
        source.sql(Bank.TABLES);
        try (TestLazaret lazaret = TestLazaret.builder()
                .source("bank", source)
                .target("warehouse", dw)
                .settings("lazaret.sources.bank.atomic: true")
                .build()) {
            Child process = lazaret.startProcess();
            lazaret.awaitLive("bank");
            Worker auditor = bank.auditor(dw, "bank_public");
            Worker teller = Bank.teller(source, 2);

            // The lock keeps the publication in the middle of the transaction: one table written, and the other not.
            try (Connection lock = dw.connect()) {
                lock.setAutoCommit(false);
                Sql.execute(lock, "select from bank_public.savings where id = 1 for update");
                source.sql("""
                        insert into checking select g, 1 from generate_series(1001, 61000) g;
                        update savings set balance = balance - 60000 where id = 1""");
                dw.awaitValue(
                        "select count(*) from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'",
                        "1");
                process.kill();
            }
            assertThat(dw.value("select count(*) from bank_public.checking")).isEqualTo("" + Bank.ACCOUNTS);
            assertThat(dw.value("select count(*) > 0 from lazaret.parcels")).isEqualTo("t");

            lazaret.startProcess();
            teller.close();
            lazaret.awaitEqual("bank", dw);
            auditor.close();
            bank.assertEveryReadHadTheWholeSum();
        }
    }
}
