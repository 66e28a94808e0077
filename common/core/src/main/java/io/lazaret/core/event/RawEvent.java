package io.lazaret.core.event;

import io.lazaret.core.schema.TableName;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A business event on the raw topic, as the bytes that came in.
 *
 * @param previousLine the line of the record before it in its file, by which a hole shows; or else -1
 * @param csv absent for JSON
 * @param fault what intake found wrong, for which validation holds the record unread
 */
@SuppressWarnings("ArrayRecordComponent") // Copying every record would cost more than it protects.
public record RawEvent(
        String source,
        Provenance provenance,
        long previousLine,
        @Nullable CsvLayout csv,
        byte[] bytes,
        @Nullable Fault fault)
        implements Message {
    public enum Fault {
        /** From a file only its first bytes are here, and its batch keeps the rest. */
        TOO_LARGE,
        BAD_SIGNATURE,
        /** The last line of a CSV file, which reads like a spreadsheet's sum of those above. */
        TOTAL_ROW,
        /** Only its place in its batch is left. */
        ERASED
    }

    public RawEvent erased() {
        return new RawEvent(source, provenance, previousLine, null, new byte[0], Fault.ERASED);
    }

    public TableName table() {
        return TableName.ofStream(source);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RawEvent that
                && source.equals(that.source)
                && provenance.equals(that.provenance)
                && previousLine == that.previousLine
                && Objects.equals(csv, that.csv)
                && Arrays.equals(bytes, that.bytes)
                && fault == that.fault;
    }

    @Override
    public int hashCode() {
        return provenance.hashCode();
    }

    @Override
    public String toString() {
        return "RawEvent " + provenance.recordId();
    }
}
