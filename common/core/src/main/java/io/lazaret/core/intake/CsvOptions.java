package io.lazaret.core.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * A contract's {@code csv} block, for files that cannot be read without it.
 *
 * @param delimiter by default whichever of comma, semicolon, tab and bar divides the header into the contract's fields
 * @param headerLine by default the first line that names the contract's fields
 */
public record CsvOptions(
        @Nullable Character delimiter,
        Charset encoding,
        @Nullable Integer headerLine) {
    public static final CsvOptions DEFAULT = new CsvOptions(null, UTF_8, null);
}
