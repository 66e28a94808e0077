package io.lazaret.core.contract;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a contract says about one field, or about the items of a list.
 *
 * @param code the reason code for a value of the wrong type or one that fails a check
 * @param truncate whether a timestamp may lose what it has beyond microseconds
 * @param lookup whether people may find a record by this field's value
 * @param stored whether quarantine keeps its value; if not, only the archive does
 */
public record Field(
        String name,
        FieldType type,
        boolean required,
        List<Check> checks,
        String code,
        String missingCode,
        Action action,
        boolean truncate,
        Mask mask,
        boolean lookup,
        boolean stored,
        List<Field> fields,
        @Nullable Field items) {

    /** Whether any value could fail it. */
    public boolean isChecked() {
        return required || type != FieldType.ANY || !checks.isEmpty();
    }
}
