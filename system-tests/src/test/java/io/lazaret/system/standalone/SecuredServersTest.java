package io.lazaret.system.standalone;

import static org.apache.kafka.common.acl.AclOperation.CREATE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lazaret.standalone.embedded.EmbeddedKafka;
import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.standalone.run.Resources;
import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Each service apart, on servers that take only TLS and a login, with no more than the grants that the manual lists. */
@Tag("slow")
class SecuredServersTest {
    private static final String PASSWORD = "of-each-service";
    private static final String NAME = "secured";

    @AutoClose
    private final Resources running = new Resources();

    private Certificate certificate;
    private TestPostgres postgres;
    private EmbeddedKafka kafka;
    private Admin admin;
    private TestLazaret installation;

    @Test
    void everyServiceWorksWithTheLeastGrants() throws Exception {
        certificate = Certificate.create();
        startKafka();
        startPostgres();
        TestDatabase shop = postgres.existing("shop");
        TestDatabase warehouse = postgres.existing("warehouse");
        installation = TestLazaret.embedded()
                .source("shop", shop)
                .target("warehouse", warehouse)
                .contract("orders", "table: shop.public.orders\nfields: {currency: {format: currency}}")
                .contract("sales", "stream: sales\nid_field: id\nfields: {id: {type: string, required: true}}")
                .settings("""
                        lazaret: {name: %s, gates: {defaults: false}, streams: {sales: {topic: sales}}, sources: {shop: {publication: for_lazaret}}}
                        spring:
                          ssl.bundle.pem.kafka.truststore.certificate: file:%s
                          kafka: {bootstrap-servers: "%s", security.protocol: SASL_SSL, ssl.bundle: kafka}
                          datasource:
                            url: %s
                            username: store
                            password: %s
                            hikari.data-source-properties: {sslmode: verify-full, sslrootcert: %2$s}
                        """.formatted(
                                NAME,
                                certificate.pem(),
                                kafka.address(),
                                postgres.existing("store").url(),
                                PASSWORD))
                .build();

        installation.settings(kafkaLogin("nobody"));
        assertThatThrownBy(() -> installation.replica(Service.API)).hasMessageContaining("Kafka refuses Lazaret");
        installation.settings("spring.datasource.hikari.data-source-properties.sslrootcert: "
                + Certificate.create().pem());
        assertThatThrownBy(() -> installation.replica(Service.API)).hasMessageContainingAll("The store at", "SSL");
        installation.settings("spring.datasource.hikari.data-source-properties.sslrootcert: " + certificate.pem());

        allow("validation", TOPIC, NAME + ".raw.", CREATE, DESCRIBE_CONFIGS, READ);
        allow("validation", TOPIC, NAME + ".valid.", CREATE, DESCRIBE_CONFIGS, WRITE);
        start("validation", "nobody", "nobody", Service.VALIDATION);
        allow("sink", TOPIC, NAME + ".valid.", CREATE, DESCRIBE_CONFIGS, READ);
        start("sink", "reader", "writer", Service.SINK);
        allow("capture", TOPIC, NAME + ".raw.", CREATE, DESCRIBE_CONFIGS, WRITE);
        allow("capture", TOPIC, "sales", READ);
        start("capture", "capture", "nobody", Service.CAPTURE);
        allow("replay", TOPIC, NAME + ".raw.", CREATE, DESCRIBE_CONFIGS, READ);
        allow("replay", TOPIC, NAME + ".valid.", CREATE, DESCRIBE_CONFIGS, WRITE);
        start("replay", "nobody", "writer", Service.REPLAY);
        allow("desk", TOPIC, NAME + ".raw.", CREATE, DESCRIBE_CONFIGS, READ);
        TestLazaret desk = start("desk", "nobody", "writer", Service.API, Service.UI);

        desk.awaitLive("shop");
        shop.sql("update orders set currency = 'USD' where id = 1");
        try (var producer = new KafkaProducer<>(ownerLogin(), new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>("sales", "{\"id\": \"a\"}")).get();
        }
        JsonNode record = desk.as("ops").get("/quarantine").at("/items/0/id");
        JsonNode repair = desk.as("approver")
                .post(
                        "/repairs",
                        Map.of("record_ids", List.of(record), "fields", Map.of("currency", "EUR"), "reason", "a typo"));
        desk.as("second").post("/repairs/" + repair.path("id") + "/approval", Map.of("digest", repair.path("digest")));

        warehouse.awaitValue("select string_agg(currency, ',' order by id) from shop_public.orders", "USD,EUR");
        warehouse.awaitValue("select count(*) from events.sales", "1");
        await().until(
                        () -> desk.as("ops")
                                .get("/quarantine/" + record)
                                .path("status")
                                .asString(),
                        "REPLAYED"::equals);
        assertThat(desk.cli("reconcile", "shop").out()).contains("EXPLAINED");
        assertThat(desk.as("ops").get("/alerts").path("items")).isEmpty();
        assertThat(
                        shop.rows(
                                "select distinct usename, ssl from pg_stat_activity join pg_stat_ssl using (pid) where usename <> current_user"))
                .contains("store|t", "capture|t", "writer|t")
                .noneMatch(session -> session.endsWith("|f"));
        CliResult backup = CliResult.of(
                "backup",
                installation.configFile().toString(),
                Scratch.folder("backup").toString());
        assertThat(backup.exitCode()).as(backup.err()).isZero();
    }

    private TestLazaret start(String user, String atSource, String atTarget, Service... services) throws Exception {
        admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                        user, new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), PASSWORD)))
                .all()
                .get();
        allow(user, TOPIC, NAME + ".witness", CREATE, DESCRIBE_CONFIGS, READ, WRITE);
        allow(user, GROUP, NAME + ".", READ);
        installation.settings(kafkaLogin(user));
        installation.settings("lazaret: {sources: {shop: %s}, targets: {warehouse: %s}}"
                .formatted(login("shop", atSource), login("warehouse", atTarget)));
        return running.add(installation.replica(services));
    }

    private String login(String database, String user) {
        return "{url: '%s?sslmode=verify-full&sslrootcert=%s', username: %s, password: %s}"
                .formatted(postgres.existing(database).url(), certificate.pem(), user, PASSWORD);
    }

    private static String kafkaLogin(String user) {
        return """
                spring.kafka.properties:
                  sasl.mechanism: SCRAM-SHA-512
                  sasl.jaas.config: org.apache.kafka.common.security.scram.ScramLoginModule required username="%s" password="%s";
                """.formatted(user, PASSWORD);
    }

    private void allow(String user, ResourceType type, String prefix, AclOperation... operations) throws Exception {
        List<AclBinding> grants = Stream.of(operations)
                .map(operation -> new AclBinding(
                        new ResourcePattern(type, prefix, PatternType.PREFIXED),
                        new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW)))
                .toList();
        admin.createAcls(grants).all().get();
        // The broker learns of them a moment after its controller.
        await().until(() ->
                admin.describeAcls(AclBindingFilter.ANY).values().get().containsAll(grants));
    }

    private void startKafka() throws Exception {
        var settings = new HashMap<>(Map.of(
                "listener.security.protocol.map", "CLIENT:SASL_SSL,CONTROLLER:SASL_PLAINTEXT",
                "listener.name.client.sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-512",
                "listener.name.client.scram-sha-512.sasl.jaas.config",
                        "org.apache.kafka.common.security.scram.ScramLoginModule required;",
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users", "User:lazaret",
                "ssl.keystore.location", certificate.keyStore().toString(),
                "ssl.keystore.password", Certificate.PASSWORD,
                "ssl.truststore.type", "PEM",
                "ssl.truststore.location", certificate.pem().toString(),
                "log.flush.interval.messages", "1000000000"));
        kafka = running.add(new EmbeddedKafka(Scratch.folder("kafka"), settings).start());
        admin = running.add(Admin.create(ownerLogin()));
        admin.createTopics(List.of(new NewTopic("sales", 1, (short) 1))).all().get();
    }

    private Map<String, Object> ownerLogin() {
        var settings = new HashMap<String, Object>(kafka.login());
        settings.putAll(Map.of(
                "bootstrap.servers",
                kafka.address(),
                "security.protocol",
                "SASL_SSL",
                "ssl.truststore.type",
                "PEM",
                "ssl.truststore.location",
                certificate.pem().toString()));
        return settings;
    }

    private void startPostgres() throws IOException {
        Path access = Files.writeString(
                certificate.pem().resolveSibling("pg_hba.conf"),
                "hostssl all all %s/32 scram-sha-256\n".formatted(Loopback.HOST));
        Files.setPosixFilePermissions(certificate.key(), PosixFilePermissions.fromString("rw-------"));
        postgres = running.add(TestPostgres.start(Map.of(
                "ssl", "on",
                "ssl_cert_file", certificate.pem().toString(),
                "ssl_key_file", TestPostgres.handOver(certificate.key()).toString(),
                "hba_file", access.toString())));
        TestDatabase server = postgres.existing("postgres");
        for (String role : List.of("store", "capture replication", "reader", "writer")) {
            server.sql("create role %s login password '%s'".formatted(role, PASSWORD));
        }
        List.of("store owner store", "shop", "warehouse")
                .forEach(database -> server.sql("create database " + database));
        server.sql(
                "revoke all on database warehouse from public; grant connect, create, temporary on database warehouse to writer");
        postgres.existing("shop").sql("""
                create table orders (id int primary key, currency text);
                insert into orders values (1, 'EUR'), (2, 'EURO');
                create publication for_lazaret for table orders with (publish_via_partition_root = true);
                grant select on all tables in schema public to capture, reader""");
    }
}
