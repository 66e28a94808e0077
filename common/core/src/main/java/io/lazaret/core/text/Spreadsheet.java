package io.lazaret.core.text;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;

/** Writes CSV that a spreadsheet shows and never runs. */
public final class Spreadsheet {
    /** Also behind a semicolon, a tab or a line break, where a spreadsheet of another locale would begin a cell. */
    private static final Pattern FORMULA =
            Pattern.compile("(^|[;\\t\\r\\n])([\\s\\p{Z}\"]++|(?=[=+@＝＋＠－-]))([=+@＝＋＠－-])?");

    private Spreadsheet() {}

    /** An apostrophe goes before whatever could be read as a formula. */
    public static String text(String cell) {
        return FORMULA.matcher(cell).replaceAll(found -> found.group(3) == null ? "$0" : "$1'$2$3");
    }

    public static String row(String... cells) {
        return CSVFormat.RFC4180.format(
                        Arrays.stream(cells).map(Spreadsheet::text).toArray()) + "\r\n";
    }
}
