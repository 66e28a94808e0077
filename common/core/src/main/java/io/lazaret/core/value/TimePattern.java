package io.lazaret.core.value;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;

/** A way of writing dates that someone has named, such as {@code dd/MM/yyyy HH:mm}. It never makes 31 June fit. */
public final class TimePattern {
    private final String pattern;
    private final DateTimeFormatter formatter;

    public TimePattern(String pattern) {
        this.pattern = pattern;
        try {
            formatter = new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT);
        } catch (IllegalArgumentException e) {
            throw new BadValue("has no valid date pattern");
        }
    }

    public LocalDate date(String text) {
        try {
            return LocalDate.parse(text, formatter);
        } catch (DateTimeException e) {
            throw new BadValue("does not follow the date pattern");
        }
    }

    public Instant timestamp(String text, ZoneId zone) {
        try {
            TemporalAccessor parsed = formatter.parse(text);
            return parsed.isSupported(ChronoField.INSTANT_SECONDS)
                    ? Instant.from(parsed)
                    : Times.inZone(LocalDateTime.from(parsed), zone);
        } catch (DateTimeException e) {
            throw new BadValue("does not follow the timestamp pattern");
        }
    }

    /** Whether it reads back what it writes, which {@code dd/mm/yyyy} and {@code hh:mm} without AM or PM do not. */
    public boolean isComplete(boolean withTime) {
        String sample = formatter.format(ZonedDateTime.of(2026, 11, 23, 14, 30, 0, 0, ZoneOffset.UTC));
        try {
            return withTime
                    ? timestamp(sample, ZoneOffset.UTC).equals(Instant.parse("2026-11-23T14:30:00Z"))
                    : date(sample).equals(LocalDate.of(2026, 11, 23));
        } catch (BadValue e) {
            return false;
        }
    }

    @Override
    public String toString() {
        return pattern;
    }
}
