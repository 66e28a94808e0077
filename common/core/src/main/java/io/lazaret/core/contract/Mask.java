package io.lazaret.core.contract;

/** How much of a value people may see. */
public record Mask(Kind kind, int lastCharacters) {
    public static final Mask NONE = new Mask(Kind.NONE, 0);
    public static final Mask SHAPE = new Mask(Kind.SHAPE, 0);
    public static final Mask FULL = new Mask(Kind.FULL, 0);

    public enum Kind {
        NONE,
        /** Its shape, and its last characters as they are. */
        LAST,
        /** Where it has letters, digits and punctuation. */
        SHAPE,
        /** Not even its length. */
        FULL
    }
}
