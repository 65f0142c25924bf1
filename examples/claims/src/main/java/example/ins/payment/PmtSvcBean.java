package example.ins.payment;

import example.ins.claim.ClmHdrBean;
import example.ins.claim.ClmSts;
import example.ins.common.BizException;
import example.ins.customer.CustBean;
import example.ins.web.ChkPrtr;
import java.math.BigDecimal;
import javax.annotation.Resource;
import javax.persistence.EntityManager;
import javax.persistence.PersistenceContext;

/** Pays approved claims by check. */
public class PmtSvcBean {
    @PersistenceContext
    private EntityManager em;

    /** Largest payment that goes out without a supervisor's release. */
    @Resource(name = "authLmtAmt")
    private Integer authLmtAmt;

    public PmtBean issPmt(ClmHdrBean clm, CustBean payee, BigDecimal pmtAmt) throws BizException {
        if (clm.getClmSts() != ClmSts.APR) {
            throw new BizException("Y001", "Claim is not approved");
        }
        if (pmtAmt.compareTo(clm.getRsvAmt()) > 0) {
            throw new BizException("Y002", "Payment exceeds the reserve");
        }
        String pmtMthdCd = payee.getBnkAcctNo() == null ? PmtBean.MTHD_CHK : PmtBean.MTHD_EFT;
        PmtBean pmt = new PmtBean(clm.getClmNo(), pmtAmt, pmtMthdCd);
        em.persist(pmt);
        if (pmtAmt.compareTo(new BigDecimal(authLmtAmt)) > 0) {
            pmt.hold();
            return pmt;
        }
        disb(pmt, payee);
        clm.postPmt(pmtAmt);
        return pmt;
    }

    private void disb(PmtBean pmt, CustBean payee) {
        if (PmtBean.MTHD_EFT.equals(pmt.getPmtMthdCd())) {
            EftFileWrtr.addEftRec(pmt, payee.getBnkAcctNo());
        } else {
            ChkPrtr.prtChk(pmt, payee);
        }
    }
}
