package io.lazaret.standalone.config;

import io.lazaret.core.error.LazaretException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.springframework.core.env.MapPropertySource;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * One YAML document as flat settings that know their lines. Spring's own loader would read the password {@code 0123} as
 * 83, and take the sources {@code shop_eu} and {@code shopeu} for one.
 */
final class YamlSettings {
    /** The keys right under these are names that the user chose. */
    private static final Set<String> NAMED =
            Set.of("lazaret.users", "lazaret.sources", "lazaret.streams", "lazaret.targets");

    private static final int LONGEST_KEY = 500;
    private static final int MOST_SETTINGS = 100_000;

    private final String file;
    private final Map<String, Object> values = new LinkedHashMap<>();
    private final Map<String, Integer> lines = new LinkedHashMap<>();

    private YamlSettings(String file) {
        this.file = file;
    }

    /** The documents of a file, last first, which is their order of precedence. */
    static List<YamlSettings> parse(String file, String text) {
        var options = new LoaderOptions();
        options.setMergeOnCompose(true);
        options.setMaxAliasesForCollections(1000);
        List<YamlSettings> documents = new ArrayList<>();
        try {
            for (Node root : new Yaml(options).composeAll(new StringReader(text))) {
                var document = new YamlSettings(file);
                document.add("", root, lineOf(root));
                documents.add(0, document);
            }
        } catch (MarkedYAMLException e) {
            // The parser's own message quotes the line, which may hold a password.
            throw ConfigFile.mistake(
                    "%s, line %d".formatted(file, e.getProblemMark().getLine() + 1),
                    "this is not YAML: %s. Check the indentation, and put quotes around a value that holds ${…}, * or a colon."
                            .formatted(e.getProblem()));
        } catch (YAMLException e) {
            throw ConfigFile.mistake(file, "this is not YAML that Lazaret reads: %s".formatted(e.getMessage()));
        }
        return documents;
    }

    private void add(String key, Node node, int line) {
        if (key.length() > LONGEST_KEY || lines.size() > MOST_SETTINGS) {
            throw mistake(line, "the settings nest too deeply or are too many. Look for an alias that repeats itself.");
        }
        lines.putIfAbsent(key, line);
        if (node instanceof MappingNode mapping) {
            addEntries(key, mapping);
        } else if (key.isEmpty() && !node.getTag().equals(Tag.NULL)) {
            throw mistake(line, "the file must hold keys and values, beginning with lazaret:.");
        } else if (node instanceof SequenceNode list) {
            for (int i = 0; i < list.getValue().size(); i++) {
                add(
                        key + "[" + i + "]",
                        list.getValue().get(i),
                        lineOf(list.getValue().get(i)));
            }
            if (list.getValue().isEmpty()) {
                values.put(key, "");
            }
        } else if (node instanceof ScalarNode scalar && !scalar.getTag().equals(Tag.NULL)) {
            if (values.put(key, scalar.getValue()) != null) {
                throw mistake(line, "%s is set twice. Remove one.".formatted(shown(key)));
            }
        }
    }

    private void addEntries(String parent, MappingNode mapping) {
        Set<String> seen = new HashSet<>();
        for (NodeTuple entry : mapping.getValue()) {
            int line = lineOf(entry.getKeyNode());
            if (!(entry.getKeyNode() instanceof ScalarNode name)) {
                throw mistake(line, "a key must be plain text. Put quotes around a value that holds braces.");
            }
            String key = join(parent, name.getValue());
            if (!seen.add(key)) {
                throw mistake(line, "%s is set twice. Remove one.".formatted(shown(key)));
            }
            int before = values.size();
            // A key that begins with x- only holds an anchor for others to use.
            if (!key.startsWith("x-")) {
                add(key, entry.getValueNode(), line);
            }
            if (NAMED.contains(parent) && values.size() == before) {
                throw mistake(line, "%s has no settings. Give it some, or remove it.".formatted(shown(key)));
            }
        }
    }

    /** Brackets make Spring take a name letter for letter. */
    private static String join(String parent, String name) {
        if (NAMED.contains(parent)) {
            return parent + "[" + name + "]";
        }
        String key = parent.isEmpty() ? name : parent + "." + name;
        return NAMED.stream()
                .filter(section -> key.startsWith(section + "."))
                .findFirst()
                .map(section -> section + key.substring(section.length()).replaceFirst("^\\.([^.]+)", "[$1]"))
                .orElse(key);
    }

    /** A key as the user would write it. */
    static String shown(String key) {
        return key.replaceAll("\\[(?!\\d+])([^]]*)]", ".$1");
    }

    private static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    private LazaretException mistake(int line, String what) {
        return ConfigFile.mistake(place(line), what);
    }

    private String place(int line) {
        return "%s, line %d".formatted(file, line);
    }

    /** Where the first key that {@code wanted} accepts stands. */
    Optional<String> placeOf(Predicate<String> wanted) {
        return lines.entrySet().stream()
                .filter(entry -> wanted.test(entry.getKey()))
                .findFirst()
                .map(entry -> place(entry.getValue()));
    }

    Map<String, Object> values() {
        return values;
    }

    MapPropertySource asPropertySource(String name) {
        return new MapPropertySource(name, values);
    }
}
