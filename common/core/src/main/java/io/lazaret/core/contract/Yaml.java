package io.lazaret.core.contract;

import io.lazaret.core.error.LazaretException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * A node of a YAML file that knows its line. Scalars are read from their text, so the country NO stays a country and
 * 0.10 stays exact.
 */
public final class Yaml {
    private static final int DEEPEST = 50;

    private final String file;
    private final String key;
    private final Node node;
    private final Mark place;
    private final int depth;

    private Yaml(String file, String key, Node node, Mark place, int depth) {
        this.file = file;
        this.key = key;
        this.node = node;
        this.place = place;
        this.depth = depth;
        if (depth > DEEPEST) {
            throw error("This is nested too deeply, or contains itself.");
        }
    }

    public static Yaml parse(String file, String text) {
        var options = new LoaderOptions();
        options.setNestingDepthLimit(DEEPEST);
        options.setMergeOnCompose(true);
        try {
            Node root = new Composer(new ParserImpl(new StreamReader(text), options), new Resolver(), options)
                    .getSingleNode();
            if (root == null) {
                throw error(file, 1, "The file is empty. Begin it with stream: or table:, or remove it.");
            }
            return new Yaml(file, "The file", root, root.getStartMark(), 0);
        } catch (MarkedYAMLException e) {
            String context = e.getContext() == null ? "" : e.getContext() + ", ";
            throw error(file, e.getProblemMark().getLine() + 1, "This is not YAML: " + context + e.getProblem() + ".");
        } catch (YAMLException e) {
            throw error(file, 1, "This is not YAML: " + e.getMessage());
        }
    }

    public LazaretException error(String message) {
        return error(file, place.getLine() + 1, message);
    }

    private static LazaretException error(String file, int line, String message) {
        return LazaretException.invalid("BAD_CONTRACT", "%s, line %d: %s".formatted(file, line, message));
    }

    public String key() {
        return key;
    }

    public boolean isScalar() {
        return node instanceof ScalarNode && !isNull();
    }

    public boolean isList() {
        return node instanceof SequenceNode;
    }

    public String text() {
        // Left alone, "! has(a)" would quietly become "has(a)".
        Mark start = node.getStartMark();
        if (start.getPointer() < start.getBuffer().length && start.getBuffer()[start.getPointer()] == '!') {
            throw error("YAML takes a leading ! for a tag. Put the value of " + key + " in quotes.");
        }
        if (!(node instanceof ScalarNode scalar) || isNull()) {
            throw error(key + " needs a single value. Put it in quotes if it begins with [ or {.");
        }
        return scalar.getValue();
    }

    public boolean bool() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes" -> true;
            case "false", "no" -> false;
            default -> throw error(key + " must be true or false.");
        };
    }

    public int count() {
        if (!text().matches("[0-9]{1,9}")) {
            throw error(key + " must be a whole number, zero or more.");
        }
        return Integer.parseInt(text());
    }

    public <E extends Enum<E>> E choice(Class<E> type) {
        List<String> words = Arrays.stream(type.getEnumConstants())
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
        int index = words.indexOf(text());
        if (index < 0) {
            throw error("'%s' is no %s. Use one of: %s.".formatted(text(), key, String.join(", ", words)));
        }
        return type.getEnumConstants()[index];
    }

    public List<Yaml> items() {
        if (isNull()) {
            return List.of();
        }
        if (!(node instanceof SequenceNode sequence)) {
            throw error(key + " must be a list.");
        }
        return sequence.getValue().stream()
                .map(item -> new Yaml(file, "An item of " + key, item, item.getStartMark(), depth + 1))
                .toList();
    }

    /** In the order of the file. Each knows its {@link #key}. */
    public List<Yaml> entries() {
        if (isNull()) {
            return List.of();
        }
        if (!(node instanceof MappingNode mapping)) {
            throw error(key + " must be a set of 'key: value' entries.");
        }
        Map<String, Yaml> entries = new LinkedHashMap<>();
        for (NodeTuple tuple : mapping.getValue()) {
            if (!(tuple.getKeyNode() instanceof ScalarNode name)) {
                throw error("A key under " + key + " is not plain text.");
            }
            var entry = new Yaml(file, name.getValue(), tuple.getValueNode(), name.getStartMark(), depth + 1);
            if (entries.put(entry.key, entry) != null) {
                throw entry.error("'%s' is given twice. Keep one.".formatted(entry.key));
            }
        }
        return List.copyOf(entries.values());
    }

    public Optional<Yaml> get(String name) {
        return entries().stream().filter(entry -> entry.key.equals(name)).findFirst();
    }

    /** A key with no value counts as absent. */
    public Optional<String> text(String name) {
        return get(name).filter(entry -> !entry.isNull()).map(Yaml::text);
    }

    public boolean flag(String name) {
        return get(name).map(Yaml::bool).orElse(false);
    }

    public Yaml require(String name) {
        return get(name).orElseThrow(() -> error("%s needs '%s'.".formatted(key, name)));
    }

    public void allowOnly(List<String> known) {
        for (Yaml entry : entries()) {
            if (!known.contains(entry.key)) {
                throw entry.error(
                        "'%s' is not a key here. Use one of: %s.".formatted(entry.key, String.join(", ", known)));
            }
        }
    }

    private boolean isNull() {
        return node.getTag().equals(Tag.NULL);
    }
}
