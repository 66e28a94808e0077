package io.lazaret.system.deploy;

import static io.lazaret.system.deploy.Containerless.read;
import static io.lazaret.system.kit.Patterns.captures;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestS3;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.util.FileSystemUtils;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Starts each service as a process, with the command, variables and files that the compose file and the chart give it. */
@Tag("slow")
class DeploymentTest {
    private static final List<String> SERVICES =
            Service.all().stream().map(Service::toString).toList();

    @Test
    void theComposeFileRunsTheShop() throws IOException {
        JsonNode services = yaml("docker/compose.yaml").path("services");
        try (var containers = new Containerless()) {
            var probes = new HashSet<String>();
            for (String service : SERVICES) {
                JsonNode container = services.required(service);
                for (String volume : texts(container.path("volumes"))) {
                    mount(containers, volume.split(":", -1));
                }
                var environment = new HashMap<String, String>();
                container
                        .path("environment")
                        .forEachEntry((variable, value) -> environment.put(
                                variable,
                                value.asString().startsWith("${") ? containers.secret(variable) : value.asString()));
                containers.start(service, texts(container.path("command")), environment);
                probes.addAll(captures(
                        ":8080(/[\\w/]+)", container.at("/healthcheck/test").toString()));
                assertThat(read("docker/prometheus.yml")).contains(service + ":8080");
            }
            assertThat(captures("(?<!\\$)\\$\\{(\\w+)", read("docker/compose.yaml")))
                    .allSatisfy(
                            variable -> assertThat(read("docker/new-secrets")).contains(variable));
            assertThat(probes).isNotEmpty();

            containers.awaitReady(probes);
            containers.awaitWorking();
        }
    }

    private static void mount(Containerless containers, String[] volume) throws IOException {
        Path from = Containerless.CHECKOUT.resolve("docker").resolve(volume[0]);
        if (Files.isDirectory(from)) {
            FileSystemUtils.copyRecursively(from, containers.path(volume[1]));
        } else if (volume[0].startsWith(".")) {
            containers.write(volume[1], Files.readString(from));
        }
    }

    /** Kubernetes starts the pods in no order, so they all meet an empty store and data folder at once. */
    @Test
    void theChartRunsItsExample() throws IOException {
        JsonNode example = yaml("helm/example-values.yaml");
        String template = read("helm/lazaret/templates/deployments.yaml");
        var s3 = new TestS3();
        Path bucket = s3.bucket(example.at("/config/lazaret/archive/s3/bucket").asString());
        String config = read("helm/lazaret/files/base.yaml") + "---\n"
                + example.path("config").toString().replace("https://s3.example.com", s3.endpoint())
                + "\n---\nlazaret.archive.segment-age: 1s";
        try (var containers = new Containerless();
                Child storage = s3.start()) {
            containers.write(mountPath(template, "config") + "/lazaret.yaml", config);
            containers.write(
                    mountPath(template, "master-key") + "/master.key",
                    Base64.getEncoder().encodeToString("0123456789abcdefghijklmnopqrstuv".getBytes(UTF_8)) + "\n");
            mountConfigMap(containers.path(mountPath(template, "contracts")), example.path("contracts"));
            var environment = new HashMap<String, String>();
            captures("\\$\\{(\\w+)}", config)
                    .forEach(variable -> environment.put(variable, containers.secret(variable)));
            JsonNode services = yaml("helm/lazaret/values.yaml").path("services");
            assertThat(services.propertyNames()).containsExactlyInAnyOrderElementsOf(SERVICES);
            services.forEachEntry((service, settings) -> {
                environment.put("JAVA_OPTS", settings.path("javaOptions").asString());
                String arguments = captures("args: \\[(.*)]", template).get(0).replace("{{ $service }}", service);
                containers.start(service, List.of(arguments.split(", ", -1)), environment);
            });

            containers.awaitReady(captures("httpGet: \\{path: ([\\w/]+)", template));
            containers.awaitWorking();
            await().failFast(storage::requireAlive)
                    .untilAsserted(() -> assertThat(bucket).isDirectoryRecursivelyContaining(Files::isRegularFile));
            assertThat(containers.path(mountPath(template, "data")).resolve("keys"))
                    .isNotEmptyDirectory()
                    .isDirectoryNotContaining("glob:**/master.key");
        }
    }

    /** As the kubelet does: each name is a link into a hidden folder. */
    private static void mountConfigMap(Path folder, JsonNode files) throws IOException {
        for (var file : files.properties()) {
            Scratch.write(
                    folder.resolve("..2026_01_01").resolve(file.getKey()),
                    file.getValue().asString());
            Files.createSymbolicLink(folder.resolve(file.getKey()), Path.of("..data", file.getKey()));
        }
        Files.createSymbolicLink(folder.resolve("..data"), Path.of("..2026_01_01"));
    }

    private static String mountPath(String template, String volume) {
        return captures("\\{name: " + volume + ", mountPath: ([\\w/]+)", template)
                .get(0);
    }

    private static JsonNode yaml(String file) throws IOException {
        return JsonMapper.shared().valueToTree(new Yaml().load(read(file)));
    }

    private static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asString).toList();
    }
}
