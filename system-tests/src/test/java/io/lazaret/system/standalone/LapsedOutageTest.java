package io.lazaret.system.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.util.List;
import org.junit.jupiter.api.Test;

class LapsedOutageTest {
    @Test
    void whoeverDoesTheWorkEndsAnOutageThatAnotherReplicaNoLongerReports() {
        TestDatabase shop = TestPostgres.shared().database("lapsed_shop");
        shop.sql("create table orders (id int primary key)");
        try (TestLazaret lazaret = TestLazaret.builder()
                .source("shop", shop)
                .target("warehouse", TestPostgres.shared().database("lapsed_dw"))
                .start()) {
            lazaret.awaitLive("shop");
            Obstacles obstacles = lazaret.bean(Obstacles.class);
            for (String component : List.of("capture", "validation", "sink.warehouse")) {
                obstacles.put("shop", component, Obstacle.Kind.OUTAGE, "The store was away.");
            }
            lazaret.store().sql("update obstacle set renewed_at = now() - interval '1 minute'");

            await().untilAsserted(() -> {
                obstacles.put("shop", "validation", Obstacle.Kind.OUTAGE, "It still fails.");
                assertThat(obstacles.of("shop")).extracting(Obstacle::component).containsExactly("validation");
            });
        }
    }
}
