package io.lazaret.core.event;

import java.nio.charset.Charset;
import java.util.List;

/** What it takes to read one record of a CSV file without the file. The names are spelled as the contract does. */
public record CsvLayout(List<String> header, char delimiter, Charset charset) {
    public CsvLayout {
        header = List.copyOf(header);
    }
}
