package io.lazaret.capture.catalog;

import io.lazaret.core.schema.TableName;

/** What becomes of a table that a source's globs match. */
public sealed interface Choice permits CapturedTable, Refusal {
    CatalogTable catalog();

    default TableName name() {
        return catalog().name();
    }
}
