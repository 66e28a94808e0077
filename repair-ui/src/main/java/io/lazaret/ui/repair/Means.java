package io.lazaret.ui.repair;

import io.lazaret.core.patch.Remedy;

/** The tabs of the repair form. */
public enum Means {
    FIELDS("Edit fields", Remedy.Action.PATCH),
    COMPUTED("Compute values", Remedy.Action.PATCH),
    PATCH("JSON Patch", Remedy.Action.PATCH),
    REPLACEMENT("Replace payload", Remedy.Action.PATCH),
    RETRY("Retry unchanged", Remedy.Action.RETRY),
    DROP("Drop", Remedy.Action.DROP);

    private final String label;
    private final Remedy.Action action;

    Means(String label, Remedy.Action action) {
        this.label = label;
        this.action = action;
    }

    public String label() {
        return label;
    }

    Remedy.Action action() {
        return action;
    }

    /** Whether it changes fields of a payload that can be read. Only such a repair may stand. */
    public boolean editsFields() {
        return action == Remedy.Action.PATCH && this != REPLACEMENT;
    }
}
