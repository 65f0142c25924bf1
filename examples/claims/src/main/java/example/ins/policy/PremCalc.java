package example.ins.policy;

import example.ins.common.AmtUtil;
import java.math.BigDecimal;

public class PremCalc {
    /** No-claims discount earned by each year without a claim, in percent. */
    static final int NCD_PCT = 5;
    static final int MAX_NCD_PCT = 40;
    static final BigDecimal MIN_PREM_AMT = new BigDecimal("120.00");

    /** Works out next year's premium, after the no-claims discount. */
    public static BigDecimal calcRnwlPrem(PolMstBean pol, int clmFreeYrs) {
        int discPct = Math.min(clmFreeYrs * NCD_PCT, MAX_NCD_PCT);
        BigDecimal premAmt = AmtUtil.pct(pol.getAnnPremAmt(), 100 - discPct);
        return premAmt.max(MIN_PREM_AMT);
    }
}
