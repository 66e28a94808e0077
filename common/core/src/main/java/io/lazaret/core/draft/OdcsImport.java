package io.lazaret.core.draft;

import io.lazaret.core.contract.FieldType;
import io.lazaret.core.contract.Yaml;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the Open Data Contract Standard, version 3. Each promise that is not enforced becomes a note of its draft. */
public final class OdcsImport {
    private OdcsImport() {}

    /**
     * One draft for each object of the schema.
     *
     * @param tablesOf {@code source.schema} for contracts of tables; null for contracts of streams
     */
    public static List<Draft> read(String file, String text, @Nullable String tablesOf) {
        Yaml odcs = Yaml.parse(file, text);
        if (!odcs.text("apiVersion").orElse("").startsWith("v3.")) {
            throw odcs.error("This is not an ODCS 3 contract, which has an apiVersion such as v3.1.0.");
        }
        List<Yaml> objects = odcs.require("schema").items();
        if (objects.isEmpty()) {
            throw odcs.require("schema").error("The schema has no object, so there is nothing to import.");
        }
        return objects.stream().map(object -> draft(odcs, object, tablesOf)).toList();
    }

    private static Draft draft(Yaml odcs, Yaml object, @Nullable String tablesOf) {
        Draft draft = tablesOf == null
                ? new Draft(Draft.streamName(object.require("name").text()), true)
                : new Draft(tablesOf + "." + OdcsProperty.physicalName(object), false);
        owner(odcs).ifPresent(owner -> draft.set("owner", owner));
        List<Yaml> properties = items(object, "properties");
        List<Yaml> keys = properties.stream()
                .filter(property -> property.flag("primaryKey"))
                .toList();
        for (Yaml property : properties) {
            DraftField field = draft.field(OdcsProperty.physicalName(property));
            boolean isKey = keys.equals(List.of(property));
            new OdcsProperty(draft, field, field.name(), true).read(property);
            if (isKey && draft.isStream() && (field.isOfType(FieldType.STRING) || field.isOfType(FieldType.INTEGER))) {
                draft.set("id_field", field.name());
            } else if (property.flag("unique") && !(isKey && !draft.isStream())) {
                notEnforced(draft, field.name(), "unique");
            } else if (isKey && draft.isStream()) {
                notEnforced(draft, field.name(), "a primary key that is neither text nor an integer");
            }
        }
        if (keys.size() > 1 && draft.isStream()) {
            notEnforced(draft, draft.name(), "a primary key of several fields");
        }
        items(object, "quality").forEach(check -> notEnforced(draft, draft.name(), OdcsProperty.words(check)));
        items(object, "relationships").forEach(link -> notEnforced(draft, draft.name(), "a relationship"));
        items(odcs, "slaProperties").stream()
                .map(level -> level.text("property").orElse("property"))
                .distinct()
                .forEach(level -> notEnforced(draft, draft.name(), "the service level " + level));
        items(odcs, "roles").stream().findAny().ifPresent(role -> notEnforced(draft, draft.name(), "access by role"));
        return draft;
    }

    /** Version 3.1 names the team; 3.0 only lists its members. */
    private static Optional<String> owner(Yaml odcs) {
        return odcs.get("team")
                .flatMap(team -> team.isList()
                        ? team.items().stream()
                                .filter(member -> member.text("role")
                                        .filter("owner"::equalsIgnoreCase)
                                        .isPresent())
                                .flatMap(member -> member.text("username").stream())
                                .findFirst()
                        : team.text("name"));
    }

    static List<Yaml> items(Yaml parent, String key) {
        return parent.get(key).map(Yaml::items).orElse(List.of());
    }

    static void notEnforced(Draft draft, String where, String what) {
        draft.note("Not enforced: %s: %s".formatted(where, what));
    }
}
