package example.ins.claim;

import example.ins.common.BizException;
import example.ins.common.RsvCalc;
import example.ins.policy.CovgBean;
import example.ins.policy.PolSvcBean;
import java.util.Date;
import javax.ejb.EJB;
import javax.persistence.EntityManager;
import javax.persistence.PersistenceContext;

/** Takes a claim from first notice of loss to a decision. */
public class ClmSvcBean {
    @PersistenceContext
    private EntityManager em;

    @EJB
    private PolSvcBean polSvc;

    /** Registers the first notice of loss and opens a claim for it. */
    public ClmHdrBean regFnol(String polNo, String covgCd, Date lossDt) throws BizException {
        polSvc.vrfyCovg(polNo, covgCd, lossDt);
        ClmHdrBean clm = new ClmHdrBean(polNo, covgCd, lossDt);
        em.persist(clm);
        return clm;
    }

    public void addClmLn(long clmNo, ClmLnBean ln) throws BizException {
        ClmHdrBean clm = findClm(clmNo);
        CovgBean covg = polSvc.vrfyCovg(clm.getPolNo(), clm.getCovgCd(), clm.getLossDt());
        clm.getClmLns().add(ln);
        clm.setRsvAmt(RsvCalc.calcRsvAmt(clm, covg));
    }

    /** Approves the claim, denies it or refers it to an adjuster. */
    public ClmSts adjudClm(long clmNo) throws BizException {
        ClmHdrBean clm = findClm(clmNo);
        if (clm.getClmSts() != ClmSts.OPN) {
            throw new BizException("C002", "Claim " + clmNo + " is already decided");
        }
        if (clm.getRsvAmt().signum() == 0) {
            clm.setClmSts(ClmSts.DEN);
        } else if (FrdChk.calcFrdScr(clm) >= FrdChk.SIU_THRSH) {
            clm.setClmSts(ClmSts.REF);
        } else {
            clm.setClmSts(ClmSts.APR);
        }
        return clm.getClmSts();
    }

    public ClmHdrBean findClm(long clmNo) throws BizException {
        ClmHdrBean clm = em.find(ClmHdrBean.class, clmNo);
        if (clm == null) {
            throw new BizException("C001", "No claim " + clmNo);
        }
        return clm;
    }
}
