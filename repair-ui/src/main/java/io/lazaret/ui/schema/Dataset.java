package io.lazaret.ui.schema;

/** A table as a form names it: {@code source.schema.table}. No source has a dot in its name. */
record Dataset(String source, String table) {
    static Dataset parse(String text) {
        int dot = text.indexOf('.');
        return new Dataset(text.substring(0, Math.max(0, dot)), text.substring(dot + 1));
    }
}
