package io.lazaret.system.lake;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLake;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@Tag("slow")
class LakeErasureTest {
    private static final String ANN = "ann@example.org";

    private final TestDatabase shop = TestPostgres.shared().database("shop");
    private final Path folder = Scratch.folder("lake");

    @AutoClose
    private TestLazaret lazaret;

    @AutoClose
    private TestLake lake;

    @Test
    void anErasureLeavesTheValueInNoFileOfTheLake() throws IOException {
        start();
        shop.sql("""
                insert into orders values (1, '%1$s'), (2, '%1$s'), (3, 'bob'), (4, 'cy');
                insert into people values ('%1$s'), ('bob')""".formatted(ANN));
        lake.awaitRows("shop_public.people", "email", ANN, "bob");
        shop.sql("update orders set buyer = 'dee' where id = 2; delete from people where email <> 'bob'");
        lake.awaitRows("shop_public.people", "email", "bob");
        lake.awaitRows("shop_public.orders_history", "id, buyer", "2|" + ANN);
        assertThat(filesWith(ANN)).anyMatch(file -> file.endsWith(".parquet")).anyMatch(file -> file.endsWith(".avro"));

        Table orders = lake.table("shop_public.orders");
        orders.manageSnapshots()
                .createTag("audit", orders.currentSnapshot().snapshotId())
                .commit();
        String erasure = approvedErasure("shop", 2);
        assertThat(awaitStatus(erasure, "STOPPED").path("cause").asString()).contains("tag or branch audit");
        assertThat(lake.rows("shop_public.orders", "id")).hasSize(4);

        lake.table("shop_public.orders").manageSnapshots().removeTag("audit").commit();
        lazaret.as("admin").post(erasure + "/resumption", Map.of());
        assertThat(awaitStatus(erasure, "DONE").at("/targets/0/removed").asInt())
                .isEqualTo(2);
        assertThat(filesWith(ANN)).isEmpty();
        assertThat(lake.rows("shop_public.orders", "id, buyer")).containsExactlyInAnyOrder("2|dee", "3|bob", "4|cy");

        shop.sql("update orders set buyer = 'eve' where id = 4");
        lazaret.as("ops").post("/sources/shop/syncs", Map.of("all", true));
        lake.awaitRows("shop_public.orders", "id, buyer", "2|dee", "3|bob", "4|eve");
        lazaret.awaitLive("shop");
        assertThat(Reconcile.of(lazaret).path("unexplained_count").asInt(-1)).isZero();

        lazaret.as("ops")
                .upload(
                        "/streams/sales/batches",
                        "text/csv",
                        "id,v,buyer\na,1,%1$s\na,2,%1$s\nb,1,bob\n"
                                .formatted(ANN)
                                .getBytes(UTF_8))
                .ok();
        lake.awaitRows("events_history.sales", "id, v", "a|1", "a|2", "b|1");
        awaitStatus(approvedErasure("sales", 3), "DONE");
        assertThat(lake.rows("events.sales", "id")).containsExactly("b");
        assertThat(filesWith(ANN)).isEmpty();
    }

    /** Its files are left uncompressed, so that they can be searched. */
    private void start() {
        shop.sql("create table orders (id int primary key, buyer text); create table people (email text primary key)");
        lazaret = TestLazaret.builder()
                .source("shop", shop)
                .contract("orders", "table: shop.public.orders\nsubject_field: buyer\n")
                .contract("people", "table: shop.public.people\nsubject_field: email\n")
                .contract("sales", "stream: sales\nid_field: id\nversion_field: v\nsubject_field: buyer\n")
                .settings("""
                        lazaret:
                          repairs.second-approver: false
                          sources.shop.options: [{table: public.orders, deletes: history}]
                          targets.lake.iceberg: {warehouse: '%s', commit-interval: 500ms}""".formatted(folder))
                .start();
        lake = TestLake.in(lazaret.store().database(), folder);
        lazaret.awaitLive("shop");
        for (String table : List.of(
                "shop_public.orders",
                "shop_public.orders_history",
                "shop_public.people",
                "lazaret.deleted_keys_shop")) {
            lake.table(table)
                    .updateProperties()
                    .set("write.parquet.compression-codec", "uncompressed")
                    .set("write.manifest.compression-codec", "uncompressed")
                    .set("write.avro.compression-codec", "uncompressed")
                    .commit();
        }
    }

    private String approvedErasure(String source, int rows) {
        String erasure = "/erasures/"
                + lazaret.as("admin")
                        .post("/erasures", Map.of("source", source, "subject", ANN, "reason", "case 17"))
                        .path("id");
        assertThat(awaitStatus(erasure, "PENDING_APPROVAL")
                        .at("/targets/0/found")
                        .asInt())
                .isEqualTo(rows);
        lazaret.as("admin").post(erasure + "/approval", Map.of("values", List.of(ANN)));
        return erasure;
    }

    private JsonNode awaitStatus(String erasure, String status) {
        return await().until(
                        () -> lazaret.as("admin").get(erasure),
                        now -> now.path("status").asString().equals(status));
    }

    private List<String> filesWith(String text) throws IOException {
        var found = new ArrayList<String>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file, ISO_8859_1).contains(text)) {
                    found.add(file.toString());
                }
            }
        }
        return found;
    }
}
