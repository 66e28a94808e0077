package io.lazaret.standalone.run;

import io.lazaret.control.monitor.OwnServices;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.standalone.config.ConfigFile;
import io.lazaret.standalone.embedded.EmbeddedKafka;
import io.lazaret.standalone.embedded.EmbeddedStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Some or all of the services in this process, on an embedded Kafka and store where the configuration names none. */
public final class LazaretServer implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(LazaretServer.class);

    private final Resources resources;
    private final ConfigurableApplicationContext context;

    private LazaretServer(Resources resources, ConfigurableApplicationContext context) {
        this.resources = resources;
        this.context = context;
    }

    /** Returns when the services run. After a failure, nothing is left running. */
    public static LazaretServer start(ConfigFile config, Set<Service> services) {
        StartupChecks.run(config, services);
        var resources = new Resources();
        try {
            return new LazaretServer(resources, boot(config, services, resources));
        } catch (RuntimeException e) {
            resources.close();
            throw StartupFailures.explain(e);
        }
    }

    /** Kafka, the store and Spring start side by side. Spring waits for each where it first needs it. */
    private static ConfigurableApplicationContext boot(ConfigFile config, Set<Service> services, Resources resources) {
        Path dataDir = config.properties().dataDir();
        boolean mayHaveReplicas = config.namesKafka() && config.namesStore() && !services.equals(Service.all());
        if (!mayHaveReplicas) {
            resources.add(DataDirLock.take(dataDir));
        }
        // The keys come before the store, so that a store without keys always means that they were lost.
        var unused = Keyring.of(config.properties());
        ConfigurableEnvironment environment = config.environment();
        SpringApplication application = application(services, environment);
        List<Starting<?>> servers = new ArrayList<>();
        if (!config.namesStore()) {
            var store =
                    resources.add(Starting.inBackground("store", () -> EmbeddedStore.start(dataDir.resolve("store"))));
            servers.add(store);
            application.addInitializers((GenericApplicationContext context) -> context.registerBean(
                    JdbcConnectionDetails.class, () -> store.await().connectionDetails()));
        }
        if (!config.namesKafka()) {
            var kafka = new EmbeddedKafka(dataDir.resolve("kafka"));
            // Not sooner: Spring has only then finished setting up the log that the broker writes to.
            application.addInitializers(
                    context -> servers.add(resources.add(Starting.inBackground("kafka", kafka::start))));
            var client = new HashMap<String, Object>(Map.of(ConfigFile.KAFKA, kafka.address()));
            kafka.login().forEach((key, value) -> client.put("spring.kafka.properties[" + key + "]", value));
            environment.getPropertySources().addFirst(new MapPropertySource("embedded", client));
            log.info("The embedded Kafka listens on {}", kafka.address());
        }
        application.addInitializers((GenericApplicationContext context) -> context.registerBean(
                "embeddedServers", SmartInitializingSingleton.class, () -> () -> servers.forEach(Starting::await)));
        return resources.add(application.run());
    }

    private static SpringApplication application(Set<Service> services, ConfigurableEnvironment environment) {
        var application = new SpringApplication(LazaretApplication.class);
        application.addPrimarySources(
                services.stream().sorted().<Class<?>>map(Service::configuration).toList());
        application.setEnvironment(environment);
        var own = new OwnServices(
                services.stream().sorted().map(Service::toString).toList());
        application.addInitializers(
                (GenericApplicationContext context) -> context.registerBean(OwnServices.class, () -> own));
        return application;
    }

    public String url() {
        var environment = context.getEnvironment();
        String host = environment.getRequiredProperty("server.address");
        return "%s://%s:%s"
                .formatted(
                        context.getBean(ServerProperties.class).getSsl() == null ? "http" : "https",
                        host.contains(":") ? "[" + host + "]" : host,
                        environment.getRequiredProperty("local.server.port"));
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    @Override
    public void close() {
        resources.close();
    }
}
