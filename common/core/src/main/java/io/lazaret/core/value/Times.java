package io.lazaret.core.value;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** Reads ISO 8601 and PostgreSQL's dates and timestamps. It is several times quicker than a DateTimeFormatter. */
public final class Times {
    private static final String NOT_A_DATE = "is not a date such as 2026-01-31";
    private static final String NOT_A_TIMESTAMP = "is not a timestamp such as 2026-01-31T09:30:00Z";
    private static final String BEFORE_CHRIST = " BC";
    private static final int NANO_DIGITS = 9;

    private final String text;
    private final int end;
    private final String complaint;
    private int at;

    private Times(String text, boolean fromPostgres, String complaint) {
        this.text = text;
        this.end =
                fromPostgres && text.endsWith(BEFORE_CHRIST) ? text.length() - BEFORE_CHRIST.length() : text.length();
        this.complaint = complaint;
    }

    public static LocalDate date(String text) {
        return new Times(text, false, NOT_A_DATE).wholeDate(4);
    }

    /** Takes {@code T} or a space before the time. A time without an offset is in the given zone. */
    public static Instant timestamp(String text, ZoneId zone) {
        return new Times(text, false, NOT_A_TIMESTAMP).wholeTimestamp(4, zone);
    }

    static LocalDate postgresDate(String text) {
        return new Times(text, true, NOT_A_DATE).wholeDate(7);
    }

    static Instant postgresTimestamp(String text, ZoneId zone) {
        return new Times(text, true, NOT_A_TIMESTAMP).wholeTimestamp(6, zone);
    }

    /** An hour that the clocks repeat is read as its second passing, as PostgreSQL reads it. */
    public static Instant inZone(LocalDateTime time, ZoneId zone) {
        if (zone instanceof ZoneOffset offset) {
            return time.toInstant(offset);
        }
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
        if (offsets.isEmpty()) {
            throw new BadValue("is a time that the clocks skipped in " + zone);
        }
        return time.toInstant(offsets.get(offsets.size() - 1));
    }

    /** As PostgreSQL prints a {@code date}. */
    static String text(LocalDate date) {
        var out = new StringBuilder(16);
        appendDate(out, date);
        return withEra(out, date);
    }

    /** As PostgreSQL prints a {@code timestamptz} in UTC. */
    static String text(Instant instant) {
        var time = LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC);
        var out = new StringBuilder(32);
        appendDate(out, time.toLocalDate());
        append(out.append(' '), time.getHour(), 2);
        append(out.append(':'), time.getMinute(), 2);
        append(out.append(':'), time.getSecond(), 2);
        int fraction = time.getNano();
        if (fraction > 0) {
            int width = NANO_DIGITS;
            for (; fraction % 10 == 0; fraction /= 10) {
                width--;
            }
            append(out.append('.'), fraction, width);
        }
        return withEra(out.append("+00"), time.toLocalDate());
    }

    private static void appendDate(StringBuilder out, LocalDate date) {
        append(out, date.getYear() > 0 ? date.getYear() : 1 - date.getYear(), 4);
        append(out.append('-'), date.getMonthValue(), 2);
        append(out.append('-'), date.getDayOfMonth(), 2);
    }

    private static String withEra(StringBuilder out, LocalDate date) {
        return (date.getYear() > 0 ? out : out.append(BEFORE_CHRIST)).toString();
    }

    private static void append(StringBuilder out, int number, int width) {
        for (int digits = 1, bound = 10; digits < width; digits++, bound *= 10) {
            if (number < bound) {
                out.append('0');
            }
        }
        out.append(number);
    }

    private LocalDate wholeDate(int yearDigits) {
        try {
            LocalDate date = readDate(yearDigits);
            require(at == end);
            return date;
        } catch (DateTimeException e) {
            throw new BadValue("is not a day of the calendar");
        }
    }

    private Instant wholeTimestamp(int yearDigits, ZoneId zone) {
        try {
            LocalDate date = readDate(yearDigits);
            require(take('T') || take(' ') || take('t'));
            LocalDateTime time = date.atTime(readTime());
            Instant instant = at == end ? inZone(time, zone) : time.toInstant(readOffset());
            require(at == end);
            return instant;
        } catch (DateTimeException e) {
            throw new BadValue("is not a moment of the calendar");
        }
    }

    private LocalDate readDate(int yearDigits) {
        int year = digits(4, yearDigits);
        require(year > 0 && take('-'));
        int month = digits(2, 2);
        require(take('-'));
        return LocalDate.of(end < text.length() ? 1 - year : year, month, digits(2, 2));
    }

    private LocalTime readTime() {
        int hour = digits(2, 2);
        require(take(':'));
        int minute = digits(2, 2);
        if (!take(':')) {
            return LocalTime.of(hour, minute);
        }
        int second = digits(2, 2);
        int nanos = 0;
        if (take('.') || take(',')) {
            int first = at;
            nanos = digits(1, NANO_DIGITS);
            for (int width = at - first; width < NANO_DIGITS; width++) {
                nanos *= 10;
            }
        }
        return LocalTime.of(hour, minute, second, nanos);
    }

    private ZoneOffset readOffset() {
        if (take('Z') || take('z')) {
            return ZoneOffset.UTC;
        }
        int sign = take('-') ? -1 : 1;
        require(sign < 0 || take('+'));
        int hours = digits(2, 2);
        int minutes = take(':') || at < end ? digits(2, 2) : 0;
        int seconds = take(':') ? digits(2, 2) : 0;
        return ZoneOffset.ofHoursMinutesSeconds(sign * hours, sign * minutes, sign * seconds);
    }

    private int digits(int fewest, int most) {
        int first = at;
        int number = 0;
        while (at < end && at - first < most && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            number = number * 10 + (text.charAt(at++) - '0');
        }
        require(at - first >= fewest);
        return number;
    }

    private boolean take(char expected) {
        boolean found = at < end && text.charAt(at) == expected;
        if (found) {
            at++;
        }
        return found;
    }

    private void require(boolean holds) {
        if (!holds) {
            throw new BadValue(complaint);
        }
    }
}
