package io.lazaret.store.sync;

/**
 * A stretch of one table's or partition's file, from {@code firstSlot} up to {@code endSlot}. A slot is a row's
 * {@code ctid} as one number.
 */
public record Chunk(long syncId, long partOid, long firstSlot, long endSlot) {
    /** More than the rows that the largest PostgreSQL page can hold. */
    public static final int SLOTS_PER_PAGE = 2048;

    public long slots() {
        return endSlot - firstSlot;
    }

    public String condition() {
        return "ctid >= %s and ctid < %s".formatted(ctid(firstSlot), ctid(endSlot));
    }

    private static String ctid(long slot) {
        return "'(" + slot / SLOTS_PER_PAGE + "," + slot % SLOTS_PER_PAGE + ")'";
    }
}
