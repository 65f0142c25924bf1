package example.ins.claim;

import example.ins.common.DtUtil;
import java.math.BigDecimal;

/** Scores a claim for signs of fraud. */
public class FrdChk {
    /** Fraud score from which a claim goes to the special investigations unit. */
    static final int SIU_THRSH = 50;

    // 30 days
    static final int LATE_RPT_DAYS = 90;

    static final BigDecimal LRG_LOSS_AMT = new BigDecimal("25000");

    static int calcFrdScr(ClmHdrBean clm) {
        int frdScr = 0;
        if (DtUtil.daysBtwn(clm.getLossDt(), clm.getFnolDt()) > LATE_RPT_DAYS) {
            frdScr += 50;
        }
        if (clm.totEstAmt().compareTo(LRG_LOSS_AMT) > 0) {
            frdScr += 30;
        }
        if ("THFT".equals(clm.getCovgCd())) {
            frdScr += 20;
        }
        return frdScr;
    }
}
