package example.ins.web;

import example.ins.common.AmtUtil;
import example.ins.customer.CustBean;
import example.ins.payment.PmtBean;
import example.ins.policy.CustAddrFmt;

/** Prints the check for a payment. */
public class ChkPrtr {
    /** Days after which the bank refuses an uncashed check. */
    static final int CHK_VOID_DAYS = 180;

    public static void prtChk(PmtBean pmt, CustBean payee) {
        if (pmt.isHeld() || !PmtBean.MTHD_CHK.equals(pmt.getPmtMthdCd())) {
            throw new IllegalStateException("Payment " + pmt.getPmtId() + " is not payable by check");
        }
        System.out.println(CustAddrFmt.fmtMailAddr(payee));
        System.out.println("PAY ***" + AmtUtil.fmtAmt(pmt.getPmtAmt()) + " FOR CLAIM " + pmt.getClmNo());
        System.out.println("VOID AFTER " + CHK_VOID_DAYS + " DAYS");
    }
}
