package io.lazaret.core.rules;

import io.lazaret.core.value.Pointers;
import org.jspecify.annotations.Nullable;

/**
 * Where a value is in a record. It is put into words only when something is wrong there.
 *
 * @param name absent for an item of a list, which has an index
 */
record Place(@Nullable Place parent, @Nullable String name, int index) {
    static Place of(String field) {
        return new Place(null, field, 0);
    }

    Place member(String member) {
        return new Place(this, member, 0);
    }

    Place item(int position) {
        return new Place(this, null, position);
    }

    Violation violation(String code, String complaint) {
        return new Violation(code, pointer(), label() + " " + complaint);
    }

    private String pointer() {
        return Pointers.child(parent == null ? "" : parent.pointer(), name == null ? Integer.toString(index) : name);
    }

    private String label() {
        if (parent == null) {
            return String.valueOf(name);
        }
        return parent.label() + (name == null ? "[" + index + "]" : "." + name);
    }
}
