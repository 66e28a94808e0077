package io.lazaret.core.text;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Shares as percentages. Only all is 100% and only none is 0%, so that one bad record in a million still shows. */
public final class Shares {
    private Shares() {}

    public static String text(double share) {
        BigDecimal percent = BigDecimal.valueOf(share)
                .movePointRight(2)
                .setScale(2, RoundingMode.HALF_UP)
                .stripTrailingZeros();
        if (share > 0 && percent.signum() == 0) {
            return "<0.01%";
        }
        return share < 1 && percent.intValue() == 100 ? ">99.99%" : percent.toPlainString() + "%";
    }
}
