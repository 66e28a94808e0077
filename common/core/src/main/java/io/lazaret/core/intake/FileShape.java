package io.lazaret.core.intake;

import java.util.List;
import java.util.Set;

/**
 * What a contract says of the files of its stream.
 *
 * @param fields the top-level fields, which a CSV header names
 */
public record FileShape(CsvOptions csv, List<String> fields, Set<String> required) {}
