package io.lazaret.system.archive;

import static io.lazaret.system.archive.ArchivedShop.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.core.wire.Wire;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.store.repair.Members;
import io.lazaret.store.repair.RepairRepository;
import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The steps of an erasure, and a look into every place where a value could be. */
record Customers(ArchivedShop world) {
    RestClient admin() {
        return world.lazaret.as("admin");
    }

    RestClient officer() {
        return world.lazaret.as("officer");
    }

    JsonNode preview(String fields) {
        return awaitStatus(admin().post("/erasures", json("'reason': 'case 17', " + fields)), "PENDING_APPROVAL");
    }

    RestClient.Reply approve(RestClient user, JsonNode erasure, String... values) {
        return user.send("POST", path(erasure) + "/approval", Map.of("values", List.of(values)));
    }

    JsonNode erase(String fields, String... values) {
        return awaitStatus(approve(officer(), preview(fields), values).ok(), "DONE");
    }

    JsonNode awaitStatus(JsonNode erasure, String status) {
        await().untilAsserted(() -> {
            JsonNode now = admin().get(path(erasure));
            assertThat(now.path("status").asString()).as("%s", now).isEqualTo(status);
        });
        return admin().get(path(erasure));
    }

    static String path(JsonNode erasure) {
        return "/erasures/" + erasure.path("id");
    }

    /** The places that hold the text, sealed or not. */
    Set<String> placesOf(String text) {
        TestLazaret lazaret = world.lazaret;
        TestDatabase store = lazaret.store();
        long[] held = store.rows("select id from held_record").stream()
                .mapToLong(Long::parseLong)
                .toArray();
        Keyring keyring = lazaret.bean(Keyring.class);
        var places = new TreeMap<String, Object>();
        places.put("archive", List.of(world.export("'source': 'shop'"), world.export("'source': 'sales'")));
        places.put(
                "files",
                store.rows("select uri from intake_batch").stream()
                        .map(uri -> lazaret.as("auditor")
                                .send("POST", "/archive/files", Map.of("raw_uri", uri, "reason", "an audit"))
                                .text())
                        .toList());
        places.put(
                "quarantine",
                lazaret
                        .bean(Payloads.class)
                        .firstAndRepeat(lazaret.bean(HeldRecords.class).find(held))
                        .values()
                        .stream()
                        .flatMap(List::stream)
                        .map(message -> new String(Wire.encode(message), UTF_8))
                        .toList());
        places.put("revisions", lazaret.bean(Members.class).outputsOf(held));
        places.put(
                "repairs",
                store.rows("select id from repair").stream()
                        .map(id -> lazaret.bean(RepairRepository.class).get(Long.parseLong(id)))
                        .map(repair ->
                                repair.reason(keyring) + repair.remedy(keyring).fields())
                        .toList());
        places.put("store", dump(store));
        places.put("warehouse", dump(world.warehouse));
        return places.keySet().stream()
                .filter(place -> places.get(place).toString().contains(text))
                .collect(Collectors.toSet());
    }

    private static List<String> dump(TestDatabase database) {
        return database.rows("""
                select query_to_xml(format('select t::text from %I.%I t', schemaname, tablename), true, false, '')::text
                from pg_tables where schemaname not in ('pg_catalog', 'information_schema') and schemaname !~ '^pg_temp'""");
    }
}
