package io.lazaret.standalone.config;

import static java.util.stream.Collectors.joining;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.LazaretProperties;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.ConversionException;

/** What is wrong with a setting, in words that do not quote its value, which may be a secret. */
record BindMistake(ConfigurationPropertyName name, String text) {
    /** A misspelt key comes first, since it is often why a required one is missing. */
    static BindMistake of(BindException failure, List<String> keys) {
        return keys.stream()
                .filter(key -> key.startsWith("lazaret."))
                .flatMap(key -> unknownPartOf(ConfigFile.nameOf(key)).stream())
                .findFirst()
                .orElseGet(() -> new BindMistake(failure.getName(), describe(failure)));
    }

    private static Optional<BindMistake> unknownPartOf(ConfigurationPropertyName name) {
        ResolvableType type = ResolvableType.forClass(LazaretProperties.class);
        for (int i = 1; i < name.getNumberOfElements(); i++) {
            ConfigurationPropertyName part = name.chop(i + 1);
            Class<?> holder = type.toClass();
            if (Map.class.isAssignableFrom(holder)) {
                type = type.getGeneric(1);
            } else if (Collection.class.isAssignableFrom(holder) && name.isNumericIndex(i)) {
                type = type.getGeneric(0);
            } else if (holder.isRecord()) {
                String word = name.getElement(i, Form.UNIFORM);
                Optional<RecordComponent> known = Arrays.stream(holder.getRecordComponents())
                        .filter(component -> component.getName().equalsIgnoreCase(word))
                        .findFirst();
                if (known.isEmpty()) {
                    return Optional.of(new BindMistake(
                            part, "%s is not a setting. Known here: %s.".formatted(shown(part), keysOf(holder))));
                }
                type = ResolvableType.forType(known.get().getGenericType());
            } else {
                return Optional.of(
                        new BindMistake(part, "%s must be %s.".formatted(shown(name.chop(i)), formOf(holder))));
            }
        }
        return Optional.empty();
    }

    private static String describe(BindException failure) {
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof ConversionException) {
                break;
            }
            if (link instanceof IllegalArgumentException || link instanceof LazaretException) {
                return "in %s: %s".formatted(shown(failure.getName()), link.getMessage());
            }
        }
        return "%s must be %s."
                .formatted(
                        shown(failure.getName()),
                        formOf(failure.getTarget().getType().toClass()));
    }

    private static String formOf(Class<?> type) {
        if (type.isRecord()) {
            return "a section with keys out of: " + keysOf(type);
        }
        if (type.isEnum()) {
            return "one of "
                    + Arrays.stream(type.getEnumConstants())
                            .map(constant ->
                                    constant.toString().toLowerCase(Locale.ROOT).replace('_', '-'))
                            .collect(joining(", "));
        }
        return switch (type.getSimpleName().toLowerCase(Locale.ROOT)) {
            case "duration" -> "a duration such as 30s, 5m or 7d";
            case "datasize" -> "a size such as 512KB, 8MB or 64GB";
            case "boolean" -> "true or false";
            case "int", "integer", "long", "short" -> "a whole number";
            case "double", "bigdecimal" -> "a number";
            case "map" -> "a section of names, each with its settings";
            case "list", "set" -> "a list such as [a, b]";
            default -> "a single value";
        };
    }

    private static String keysOf(Class<?> record) {
        return Arrays.stream(record.getRecordComponents())
                .map(component -> DataObjectPropertyName.toDashedForm(component.getName()))
                .collect(joining(", "));
    }

    private static String shown(ConfigurationPropertyName name) {
        return YamlSettings.shown(name.toString());
    }
}
