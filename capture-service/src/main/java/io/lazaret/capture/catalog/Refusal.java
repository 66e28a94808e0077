package io.lazaret.capture.catalog;

/**
 * A table that cannot be captured exactly or without harm. The source's other tables flow.
 *
 * @param remedy the SQL or the setting that mends it
 */
public record Refusal(CatalogTable catalog, String cause, String remedy) implements Choice {

    public String text() {
        return "%s is not captured, because %s. To mend it: %s".formatted(name(), cause, remedy);
    }
}
