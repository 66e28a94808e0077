package io.lazaret.core.erasure;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.lazaret.core.event.Row;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.IntStream;

/** A piece of a value that JSON and CSV both spell as it is, by which a search passes over most records unparsed. */
public final class Needle {
    public static final Needle IN_EVERYTHING = new Needle("");

    private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');
    private static final Splitter PLAIN_RUNS = Splitter.on(
            CharMatcher.inRange('!', '~').and(CharMatcher.noneOf("\"\\/")).negate());

    private final String text;

    private Needle(String text) {
        this.text = text;
    }

    public static Needle of(Erasable erasable) {
        Row values = erasable.values();
        return values.names().equals(Erasable.LINE)
                ? IN_EVERYTHING
                : IntStream.range(0, values.size())
                        .mapToObj(i -> of(Objects.requireNonNullElse(values.value(i), "")))
                        .max(Comparator.comparingInt(needle -> needle.text.length()))
                        .orElseThrow();
    }

    public static Needle of(String value) {
        // A sender may write 1234500 as 1.2345E6.
        String steady = value.matches("-?[0-9]+")
                ? CharMatcher.is('0').trimTrailingFrom(DIGITS.retainFrom(value).substring(1))
                : value;
        return new Needle(PLAIN_RUNS
                .splitToStream(steady)
                .max(Comparator.comparingInt(String::length))
                .orElseThrow());
    }

    /** Takes a topic's record or a file's. An escape or Base64 could hide any text. */
    public boolean mayBeIn(byte[] record) {
        String bytes = new String(record, ISO_8859_1);
        return bytes.contains(text) || bytes.contains("\\u") || bytes.contains("payload_base64");
    }
}
