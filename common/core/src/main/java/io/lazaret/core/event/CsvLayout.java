package io.lazaret.core.event;

import java.nio.charset.Charset;
import java.util.List;

/**
 * What it takes to read one record of a CSV file without the file. The names are spelled as the contract does.
 *
 * @param padded the header has a space after each delimiter, so spaces around a cell are no part of its value
 */
public record CsvLayout(List<String> header, char delimiter, boolean padded, Charset charset) {
    public CsvLayout {
        header = List.copyOf(header);
    }
}
