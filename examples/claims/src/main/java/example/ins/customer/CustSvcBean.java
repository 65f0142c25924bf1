package example.ins.customer;

import example.ins.common.BizException;
import javax.persistence.EntityManager;
import javax.persistence.PersistenceContext;

/** Keeps customers' details up to date. */
public class CustSvcBean {
    @PersistenceContext
    private EntityManager em;

    public CustBean findCust(long custId) throws BizException {
        CustBean cust = em.find(CustBean.class, custId);
        if (cust == null) {
            throw new BizException("U001", "No customer " + custId);
        }
        return cust;
    }

    public void chgAddr(long custId, CustAddr newAddr) throws BizException {
        if (!newAddr.isCmplt()) {
            throw new BizException("U002", "Address is incomplete");
        }
        findCust(custId).setMailAddr(newAddr);
    }
}
