package io.lazaret.sink.iceberg.types;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/**
 * Prints floats as PostgreSQL does: with the fewest digits that lie strictly nearer to the value than to either of its
 * neighbours. Java's own text is sometimes longer, and sometimes lies right between two values.
 */
final class FloatText {
    private static final BigDecimal HALF = new BigDecimal("0.5");
    private static final List<RoundingMode> NEAREST_FIRST =
            List.of(RoundingMode.HALF_EVEN, RoundingMode.UP, RoundingMode.DOWN);

    private FloatText() {}

    static String of(double value) {
        double size = Math.abs(value);
        return print(value, size - Math.nextDown(size), Math.ulp(size), Math.ulp(size) > Double.MIN_VALUE ? 15 : 1, 15);
    }

    static String of(float value) {
        float size = Math.abs(value);
        return print(value, size - Math.nextDown(size), Math.ulp(size), Math.ulp(size) > Float.MIN_VALUE ? 6 : 1, 6);
    }

    /** No two numbers of {@code safeDigits} read as one value, so a shorter text shows there as trailing zeros. */
    private static String print(double value, double gapBelow, double gapAbove, int safeDigits, int plainDigits) {
        if (!Double.isFinite(value)) {
            return Double.toString(value);
        }
        String sign = Math.copySign(1, value) < 0 ? "-" : "";
        if (value == 0) {
            return sign + "0";
        }
        var exact = new BigDecimal(Math.abs(value));
        BigDecimal low = exact.subtract(new BigDecimal(gapBelow).multiply(HALF));
        BigDecimal high = exact.add(new BigDecimal(gapAbove).multiply(HALF));
        for (int digits = safeDigits; ; digits++) {
            for (RoundingMode mode : NEAREST_FIRST) {
                BigDecimal rounded = exact.round(new MathContext(digits, mode));
                if (rounded.compareTo(low) > 0 && rounded.compareTo(high) < 0) {
                    return sign + spelled(rounded.stripTrailingZeros(), plainDigits);
                }
            }
        }
    }

    private static String spelled(BigDecimal number, int plainDigits) {
        int exponent = number.precision() - number.scale() - 1;
        if (exponent >= -4 && exponent < plainDigits) {
            return number.toPlainString();
        }
        return number.scaleByPowerOfTen(-exponent).toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }
}
