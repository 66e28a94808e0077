package io.lazaret.standalone.config;

import io.lazaret.platform.config.LazaretProperties;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.DefaultValue;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The configuration file as a JSON Schema, for editors. It is read off the settings' records, so it cannot fall behind them. */
public final class ConfigSchema {
    private ConfigSchema() {}

    public static String json() {
        ObjectNode file = node().put("$schema", "http://json-schema.org/draft-07/schema#")
                .put("title", "Lazaret's configuration file");
        file.putObject("properties").set("lazaret", of(LazaretProperties.class));
        return file.toPrettyString();
    }

    private static ObjectNode of(Type type) {
        if (type instanceof ParameterizedType container) {
            Type[] parts = container.getActualTypeArguments();
            return container.getRawType() == Map.class
                    ? node().put("type", "object").set("additionalProperties", of(parts[1]))
                    : types("array", "string").set("items", of(parts[0]));
        }
        Class<?> single = (Class<?>) type;
        return single.isRecord() ? section(single) : value(single);
    }

    /** A key with a dot stands for nested ones, and is not checked. */
    private static ObjectNode section(Class<?> settings) {
        ObjectNode section = node().put("type", "object").put("additionalProperties", false);
        section.putObject("patternProperties").put("\\.|^<<$", true);
        ObjectNode keys = section.putObject("properties");
        for (Parameter setting : BeanUtils.getResolvableConstructor(settings).getParameters()) {
            ObjectNode key = of(setting.getParameterizedType());
            DefaultValue usual = setting.getAnnotation(DefaultValue.class);
            if (usual != null && usual.value().length > 0) {
                key.put("default", String.join(",", usual.value()));
            }
            keys.set(DataObjectPropertyName.toDashedForm(setting.getName()), key);
        }
        return section;
    }

    /** Any value may be written as text, and a variable always is. */
    private static ObjectNode value(Class<?> type) {
        ObjectNode value = types("string", "number", "boolean");
        if (type.isEnum()) {
            Stream.of(type.getEnumConstants())
                    .forEach(choice -> value.withArrayProperty("examples")
                            .add(choice.toString().toLowerCase(Locale.ROOT)));
        }
        return value;
    }

    private static ObjectNode types(String... names) {
        ObjectNode schema = node();
        Stream.of(names).forEach(schema.putArray("type")::add);
        return schema;
    }

    private static ObjectNode node() {
        return JsonNodeFactory.instance.objectNode();
    }
}
