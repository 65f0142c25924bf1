package example.ins.policy;

import example.ins.common.BizException;
import java.util.Date;
import javax.persistence.EntityManager;
import javax.persistence.PersistenceContext;

/** Looks up and renews policies. */
public class PolSvcBean {
    @PersistenceContext
    private EntityManager em;

    public PolMstBean findPol(String polNo) throws BizException {
        PolMstBean pol = em.find(PolMstBean.class, polNo);
        if (pol == null) {
            throw new BizException("P001", "No policy " + polNo);
        }
        return pol;
    }

    /** Confirms that a policy covered this kind of loss on the day it happened. */
    public CovgBean vrfyCovg(String polNo, String covgCd, Date lossDt) throws BizException {
        PolMstBean pol = findPol(polNo);
        if (!pol.inForce(lossDt)) {
            throw new BizException("P002", "Policy not in force on the loss date");
        }
        CovgBean covg = pol.findCovg(covgCd);
        if (covg == null) {
            throw new BizException("P003", "Policy has no coverage " + covgCd);
        }
        return covg;
    }

    public void rnwPol(String polNo, int clmFreeYrs) throws BizException {
        PolMstBean pol = findPol(polNo);
        pol.renew(PremCalc.calcRnwlPrem(pol, clmFreeYrs));
    }
}
