package io.lazaret.system.flow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class KilledIntakeTest {
    private static final int RECORDS = 300_000;

    @Test
    void aFileIsCountedOnceThoughTheProcessIsKilledOnTheWay() {
        TestDatabase dw = TestPostgres.shared().database("dw");
        String file = IntStream.rangeClosed(1, RECORDS)
                .mapToObj(i -> i % 500 == 0 ? "-1" : Integer.toString(i))
                .collect(Collectors.joining("\n", "total\n", ""));
        try (TestLazaret lazaret = TestLazaret.builder()
                .only(Service.CAPTURE, Service.VALIDATION, Service.SINK, Service.API)
                .target("warehouse", dw)
                .contract("sales", "stream: sales\nfields: {total: {type: integer, min: 0}}")
                .build()) {
            Child process = lazaret.startProcess();
            String batch = lazaret.as("ops")
                    .upload("/streams/sales/batches", "text/csv", file.getBytes(UTF_8))
                    .ok()
                    .get("id")
                    .asString();
            lazaret.store().awaitValue("select count(*) > 0 from validation_count", "t");
            process.kill();
            assertThat(lazaret.store().value("select sum(records) < %d from validation_count".formatted(RECORDS)))
                    .as("killed on the way")
                    .isEqualTo("t");

            lazaret.start();

            await().untilAsserted(() -> assertThat(lazaret.as("ops")
                            .get("/streams/sales/batches/" + batch)
                            .get("pending")
                            .asLong())
                    .isZero());
            assertThat(lazaret.store()
                            .rows("select outcome, sum(records) from validation_count where reason = '' group by 1"))
                    .containsExactlyInAnyOrder("PASSED|299400", "HELD|600");
            assertThat(lazaret.store().value("select count(*) from held_record"))
                    .isEqualTo("600");
            assertThat(dw.value("select count(*), count(distinct total) from events.sales"))
                    .isEqualTo("299400|299400");
            assertThat(lazaret.as("ops")
                            .get("/streams/sales/batches/" + batch)
                            .get("duplicate")
                            .asLong())
                    .isZero();
        }
    }
}
