package io.lazaret.core.contract;

import io.lazaret.core.intake.CsvOptions;
import io.lazaret.core.value.TimePattern;
import org.jspecify.annotations.Nullable;

/**
 * How a stream's CSV files are written, where that cannot safely be told from a file.
 *
 * @param layout what it takes to find the cells; the rest is what it takes to read them
 */
public record CsvSettings(
        CsvOptions layout,
        @Nullable TimePattern dateFormat,
        @Nullable TimePattern timestampFormat,
        boolean decimalComma) {

    public static final CsvSettings DEFAULT = new CsvSettings(CsvOptions.DEFAULT, null, null, false);
}
