package io.lazaret.core.contract;

import io.lazaret.core.intake.FileShape;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.Glob;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the records of a stream, or of the tables that match a glob, must look like, and who may see what of them.
 *
 * @param name the stream's name, or a glob over {@code source.schema.table}
 * @param effectiveField the field that says from when an event holds
 * @param subjectField the field that says whose record it is, by which a person is erased
 * @param timezone the zone of timestamps that have no offset
 */
public record Contract(
        String name,
        boolean isStream,
        @Nullable String owner,
        @Nullable String idField,
        @Nullable String versionField,
        @Nullable String effectiveField,
        @Nullable String subjectField,
        ZoneId timezone,
        CsvSettings csv,
        List<Field> fields,
        List<Rule> rules) {

    /** For a table that has none: every row passes, and every value is masked. */
    public static final Contract NONE = new Contract(
            "*", false, null, null, null, null, null, ZoneOffset.UTC, CsvSettings.DEFAULT, List.of(), List.of());

    /** The part of a table contract's name that says which sources it is for. */
    public static Glob sourcesOf(String name) {
        return new Glob(name.substring(0, name.indexOf('.')));
    }

    public Optional<Field> field(String name) {
        return fields.stream().filter(field -> field.name().equals(name)).findFirst();
    }

    /** A stream's columns in its fact table. Only the id is never NULL, so that a contract can relax in place. */
    public List<Column> factColumns() {
        return fields.stream()
                .map(field -> new Column(
                        field.name(),
                        field.type().keyword(),
                        field.type().columnType(),
                        !field.name().equals(idField)))
                .toList();
    }

    public List<String> lookupFields() {
        return fields.stream().filter(Field::lookup).map(Field::name).toList();
    }

    public FileShape fileShape() {
        return new FileShape(
                csv.layout(),
                fields.stream().map(Field::name).toList(),
                fields.stream()
                        .filter(field ->
                                field.name().equals(idField) || (field.required() && field.action() != Action.WARN))
                        .map(Field::name)
                        .collect(Collectors.toSet()));
    }
}
