package io.lazaret.standalone.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.LazaretProperties;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.PlaceholderResolutionException;
import org.springframework.web.context.support.StandardServletEnvironment;

/** A configuration file that has been read and found sound. Loading one starts and changes nothing. */
public final class ConfigFile {
    public static final String KAFKA = "spring.kafka.bootstrap-servers";
    public static final String STORE = "spring.datasource.url";

    private static final Set<String> SECTIONS =
            Set.of("lazaret", "server", "spring", "management", "logging", "springdoc");

    private final Path file;
    private final List<YamlSettings> documents;
    private final ConfigurableEnvironment settings;
    private final LazaretProperties properties;

    private ConfigFile(Path file, String text) throws IOException {
        this.file = file;
        documents = new ArrayList<>(YamlSettings.parse(file.toString(), text));
        addDefaults("defaults.yaml");
        settings = environment();
        documents.forEach(document -> document.values().forEach(this::checkSetting));
        // Before further defaults, which would hide a value that stands in place of their section.
        LazaretProperties written = bind(settings);
        if (!namesKafka()) {
            refuseHalfNamed(KAFKA, Set.of("producer", "consumer"));
        }
        if (!namesStore()) {
            refuseHalfNamed(STORE, Set.of("hikari"));
        }
        if (namesKafka()) {
            properties = written;
        } else {
            addDefaults("embedded-defaults.yaml");
            properties = bind(environment());
        }
    }

    private void addDefaults(String resource) throws IOException {
        documents.addAll(YamlSettings.parse("the defaults", new ClassPathResource(resource).getContentAsString(UTF_8)));
    }

    /** Relative paths in the file count from its own folder, so that it means the same from anywhere. */
    public static ConfigFile load(Path file) {
        try {
            return new ConfigFile(file, Files.readString(file));
        } catch (NoSuchFileException e) {
            throw mistake(file.toString(), "there is no such file. Mend the path, or let `lazaret init` write one.");
        } catch (CharacterCodingException e) {
            throw mistake(file.toString(), "the file is not UTF-8 text. Save it as UTF-8.");
        } catch (IOException e) {
            throw mistake(file.toString(), "it cannot be read as a file. Check the path and its permissions.");
        }
    }

    static LazaretException mistake(String place, String what) {
        return LazaretException.invalid("INVALID_CONFIGURATION", place + ": " + what);
    }

    public LazaretProperties properties() {
        return properties;
    }

    /** A fresh environment: variables first, then the file, then the defaults. */
    public ConfigurableEnvironment environment() {
        var environment = new StandardServletEnvironment();
        for (int i = 0; i < documents.size(); i++) {
            environment.getPropertySources().addLast(documents.get(i).asPropertySource("document " + i));
        }
        Map<String, Object> paths = new HashMap<>();
        for (String key : List.of("lazaret.data-dir", "lazaret.contracts", "lazaret.master-key")) {
            Binder.get(environment).bind(key, String.class).ifBound(path -> paths.put(key, besideFile(path)));
        }
        keys().stream()
                .filter(key -> key.matches("lazaret\\.targets\\[.*]\\.iceberg\\.warehouse"))
                .filter(key -> !environment.containsProperty(key.replaceFirst("warehouse$", "rest.uri")))
                .forEach(key -> Binder.get(environment)
                        .bind(nameOf(key), Bindable.of(String.class))
                        .ifBound(path -> {
                            if (!path.isBlank() && !path.contains(":/")) {
                                paths.put(key, besideFile(path));
                            }
                        }));
        environment.getPropertySources().addFirst(new MapPropertySource("paths", paths));
        return environment;
    }

    private String besideFile(String path) {
        return file.toAbsolutePath().resolveSibling(path).normalize().toString();
    }

    public boolean namesKafka() {
        return find(KAFKA, String[].class).isPresent();
    }

    public boolean namesStore() {
        return find(STORE, String.class).isPresent();
    }

    public <T> Optional<T> find(String key, Class<T> type) {
        try {
            return Optional.ofNullable(Binder.get(settings).bind(key, type).orElse(null));
        } catch (BindException e) {
            throw explain(e);
        }
    }

    /** For a setting that has a default. */
    public <T> T require(String key, Class<T> type) {
        return find(key, type).orElseThrow(() -> mistake(placeOf(nameOf(key)), key + " is empty. Give it a value."));
    }

    private void checkSetting(String key, Object value) {
        String section = key.split("[.\\[]", 2)[0];
        if (!SECTIONS.contains(section)) {
            throw mistake(
                    placeOf(nameOf(section)),
                    "%s is not a section. Lazaret's own settings stand indented under lazaret:.".formatted(section));
        }
        try {
            settings.resolveRequiredPlaceholders(value.toString());
        } catch (PlaceholderResolutionException e) {
            throw mistake(
                    placeOf(nameOf(key)),
                    "%s needs the variable %s, which is not set. Export it, or give a default as in ${NAME:default}."
                            .formatted(YamlSettings.shown(key), e.getPlaceholder()));
        }
    }

    /** A misspelt or missing address would quietly send the company's records to an embedded server. */
    private void refuseHalfNamed(String address, Set<String> tuning) {
        ConfigurationPropertyName section = nameOf(address).getParent();
        for (String key : keys()) {
            ConfigurationPropertyName name = nameOf(key);
            if ((name.isAncestorOf(nameOf(address)) || section.isAncestorOf(name))
                    && tuning.stream().noneMatch(part -> section.append(part).isAncestorOf(name))) {
                throw mistake(
                        placeOf(name),
                        "%s is set, but %s has no value. Give it one, or take %s out to use the embedded server."
                                .formatted(YamlSettings.shown(key), address, section));
            }
        }
    }

    private List<String> keys() {
        return documents.stream()
                .flatMap(document -> document.values().keySet().stream())
                .toList();
    }

    private LazaretProperties bind(ConfigurableEnvironment environment) {
        try {
            return Binder.get(environment)
                    .bindOrCreate(
                            "lazaret",
                            Bindable.of(LazaretProperties.class),
                            new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()));
        } catch (BindException e) {
            throw explain(e);
        }
    }

    private LazaretException explain(BindException failure) {
        BindMistake mistake = BindMistake.of(failure, keys());
        return mistake(placeOf(mistake.name()), mistake.text());
    }

    private String placeOf(ConfigurationPropertyName name) {
        return documents.stream()
                .flatMap(document ->
                        document.placeOf(key -> name.equals(nameOf(key)) || name.isAncestorOf(nameOf(key))).stream())
                .findFirst()
                .orElse(file.toString());
    }

    static ConfigurationPropertyName nameOf(String key) {
        return ConfigurationPropertyName.adapt(key, '.');
    }
}
