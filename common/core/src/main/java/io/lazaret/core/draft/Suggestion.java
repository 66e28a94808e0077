package io.lazaret.core.draft;

import io.lazaret.core.contract.FieldType;
import io.lazaret.core.rules.Typing;
import io.lazaret.core.schema.Column;
import io.lazaret.core.text.Counts;
import io.lazaret.core.value.ColumnReader;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** Drafts a contract from a sample of records. Nothing is unmasked, and no value of the sample is in the draft. */
public final class Suggestion {
    private static final List<String> ID_NAMES = List.of("event_id", "eventId", "message_id", "messageId");
    private static final Set<String> NUMBER_TYPES =
            Set.of("smallint", "integer", "bigint", "numeric", "real", "double precision");
    private static final Set<String> TEXT_TYPES = Set.of("text", "character varying", "character");

    private final Profile records = new Profile();
    private final Typing typing;

    /** The rows of a table are {@link Typing#TEXT}. */
    public Suggestion(Typing typing) {
        this.typing = typing;
    }

    public void see(ObjectNode record) {
        records.see(record, typing);
    }

    public long seen() {
        return records.present();
    }

    public Draft forStream(String stream) {
        Draft draft = begin(stream, true);
        records.members().forEach((name, profile) -> profile.describe(draft.field(name), seen(), typing));
        ID_NAMES.stream()
                .filter(records.members()::containsKey)
                .filter(name -> draft.field(name).isOfType(FieldType.STRING)
                        || draft.field(name).isOfType(FieldType.INTEGER))
                .findFirst()
                .ifPresentOrElse(
                        id -> draft.set("id_field", id),
                        () -> draft.note(
                                "Set id_field if a field names each event: without it, one that is sent twice counts twice."));
        return draft;
    }

    /** Takes the table as {@code source.schema.table}. A column is required if the source has it NOT NULL. */
    public Draft forTable(String table, List<Column> columns) {
        Draft draft = begin(table, false);
        for (Column column : columns) {
            DraftField field = draft.field(column.name());
            Profile profile = records.members().getOrDefault(column.name(), new Profile());
            if (!column.nullable()) {
                field.set("required", "true");
            }
            if (NUMBER_TYPES.contains(ColumnReader.baseName(column.type()))) {
                profile.describeNumber(field);
            } else if (TEXT_TYPES.contains(ColumnReader.baseName(column.type()))) {
                profile.describeFormat(field);
            }
        }
        return draft;
    }

    private Draft begin(String name, boolean isStream) {
        var draft = new Draft(name, isStream);
        draft.note("A draft from %s. Check each line, name an owner, and add 'mask: none' to what people may see."
                .formatted(Counts.text(seen(), "record")));
        return draft;
    }
}
