package io.lazaret.system.desk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.standalone.run.Service;
import io.lazaret.store.audit.Audit;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.PageClient;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestLazaret;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.springframework.transaction.support.TransactionTemplate;

/** The chain of entries. Only the API and the pages run, so nothing writes an entry unasked. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AuditTrailTest {
    private static final String HOSTILE = "=1+1<script>alert(1)</script>";

    @AutoClose
    static TestLazaret lazaret;

    @BeforeAll
    static void start() {
        lazaret = TestLazaret.builder().only(Service.API, Service.UI).start();
        IntStream.range(0, 6).forEach(entry -> signIn());
    }

    @Test
    void entriesComeWithTheirActsInOneChain() {
        Audit audit = lazaret.bean(Audit.class);
        lazaret.bean(TransactionTemplate.class).executeWithoutResult(act -> {
            audit.record("ops", "UNDONE", "test", "");
            act.setRollbackOnly();
        });
        IntStream.range(0, 40).parallel().forEach(i -> audit.record("ops", "DONE", "test", HOSTILE + "\n\0é😀" + i));

        assertThat(audit.about("test"))
                .hasSize(40)
                .allMatch(entry -> entry.action().equals("DONE"));
        assertThat(lazaret.cliAs("admin", "audit", "verify").out()).contains("is intact");
        assertThat(lazaret.cliAs("admin", "audit", "export", "--subject", "test", "--from", "2020-01-01")
                        .out())
                .contains(",\"'" + HOSTILE)
                .doesNotContain("SIGNED_IN");
        assertThat(lazaret.as("admin").get("/audit?to=2020-01-01").path("items"))
                .isEmpty();
        assertThatThrownBy(() -> lazaret.store().sql("delete from audit_entry")).hasStackTraceContaining("append-only");
    }

    /** Last, because the trail stays damaged. */
    @Test
    @Order(Integer.MAX_VALUE)
    void verifyFindsWhatWasEditedRemovedCutOffOrSetBack() {
        lazaret.store().sql("""
                alter table audit_entry disable trigger all;
                create table whole as table audit_entry;
                create table head as table audit_head""");
        signIn();
        String checkpoint = Scratch.folder("auditor").resolve("checkpoint").toString();
        assertThat(lazaret.cliAs("admin", "audit", "verify", "--checkpoint", checkpoint)
                        .exitCode())
                .isZero();

        assertThat(afterTampering("", "--checkpoint", checkpoint)).contains("was set back");
        assertThat(afterTampering("update audit_entry set actor = 'other' where id = 3"))
                .contains("Entry 3 is not as it was written");
        assertThat(afterTampering("delete from audit_entry where id in (1, 2)"))
                .contains("Entries 1 to 2 were removed");
        assertThat(afterTampering("delete from audit_entry where id > 4")).contains("Entries 5 to", "cut off");
        assertThat(
                        afterTampering(
                                "delete from audit_entry where id > 4; update audit_head set id = 4, link = (select hash from audit_entry where id = 4)"))
                .contains("cut off");

        signIn();
        assertThat(lazaret.cliAs("admin", "audit", "verify").out())
                .as("a later entry hides nothing")
                .contains("Entry 5 is not");
    }

    private static String afterTampering(String sql, String... options) {
        lazaret.store()
                .sql(
                        "delete from audit_entry; insert into audit_entry table whole; update audit_head set (id, link) = (select id, link from head); "
                                + sql);
        CliResult result = lazaret.cliAs(
                "admin", Child.with(List.of("audit", "verify"), options).toArray(String[]::new));
        assertThat(result.exitCode()).isEqualTo(1);
        return result.out();
    }

    private static void signIn() {
        new PageClient(lazaret.url()).signIn("support", TestLazaret.password("support"));
    }
}
