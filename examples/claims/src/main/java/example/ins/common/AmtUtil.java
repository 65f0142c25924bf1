package example.ins.common;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Money arithmetic, rounded to the cent. */
public final class AmtUtil {
    public static BigDecimal pct(BigDecimal amt, int pct) {
        return amt.multiply(BigDecimal.valueOf(pct, 2)).setScale(2, RoundingMode.HALF_EVEN);
    }

    public static String fmtAmt(BigDecimal amt) {
        return String.format("%,.2f", amt);
    }
}
