package example.ins.common;

import example.ins.claim.ClmHdrBean;
import example.ins.claim.ClmSts;
import example.ins.policy.CovgBean;
import java.math.BigDecimal;

// TODO move out of common once the nightly batch stops calling it
public class RsvCalc {
    /** Deductible that applies when the coverage names none. */
    public static final BigDecimal DED_AMT = new BigDecimal("250.00");

    /** Works out what the insurer still expects to pay on a claim. */
    public static BigDecimal calcRsvAmt(ClmHdrBean clm, CovgBean covg) {
        if (clm.getClmSts() == ClmSts.DEN || clm.getClmSts() == ClmSts.CLS) {
            return BigDecimal.ZERO;
        }
        BigDecimal dedAmt = covg.getDedAmt() == null ? DED_AMT : covg.getDedAmt();
        BigDecimal netLossAmt = clm.totEstAmt().subtract(dedAmt).min(covg.getLmtAmt());
        return netLossAmt.subtract(clm.getPdAmt()).max(BigDecimal.ZERO);
    }
}
