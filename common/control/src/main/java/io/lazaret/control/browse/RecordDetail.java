package io.lazaret.control.browse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.lazaret.core.patch.Remedy;
import io.lazaret.store.repair.Forecast;
import io.lazaret.store.repair.Repair;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Everything about one held record, masked.
 *
 * @param payload an object, or the shape of bytes that do not parse
 * @param fields the payload's values one by one; none if it does not parse
 * @param keptOut the fields whose values only the archive has
 * @param history oldest first
 */
public record RecordDetail(
        @JsonUnwrapped RecordView record,
        JsonNode payload,
        List<FieldView> fields,
        List<String> keptOut,
        List<Revision> revisions,
        List<Fact> lineage,
        List<Entry> history) {

    /**
     * One value of the payload, or a failing field that it lacks.
     *
     * @param path a JSON pointer
     * @param text absent for NULL
     * @param key part of a table's key, which no repair may change
     */
    public record FieldView(
            String path, String name, @Nullable String text, boolean masked, boolean failing, boolean key) {}

    /** What one repair made of the record. */
    public record Revision(
            long repairId,
            Remedy.Action action,
            Repair.State status,
            String author,
            String reason,
            @Nullable String decidedBy,
            @Nullable String comment,
            @Nullable String ruleVersion,
            Forecast forecast,
            @Nullable String remark,
            List<FieldChange> changes) {}

    /** One step of the record's way here, or on from here. */
    public record Fact(String name, String value) {}

    public record Entry(
            Instant at, String actor, String text, @Nullable Long repairId) {}
}
