package example.ins.policy;

import example.ins.common.DtUtil;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import javax.persistence.*;

/** Contract under which the insurer covers a customer's losses in return for a premium. */
@Entity
@Table(name = "POL_MST")
public class PolMstBean {
    /** Number printed on the policy schedule and quoted on every claim. */
    @Id
    @Column(name = "POL_NO")
    private String polNo;

    @Column(name = "CUST_ID")
    private long custId;

    /** First day on which losses are covered. */
    @Column(name = "EFF_DT")
    private Date effDt;

    @Column(name = "EXP_DT")
    private Date expDt;

    @Column(name = "ANN_PREM_AMT")
    private BigDecimal annPremAmt;

    // Y when the premium is unpaid after the grace period
    @Column(name = "LPS_FLG")
    private char lpsFlg = 'N';

    @OneToMany
    private List<CovgBean> covgs = new ArrayList<CovgBean>();

    /** Tells whether the policy was in force on the given day. */
    public boolean inForce(Date lossDt) {
        return lpsFlg != 'Y' && DtUtil.between(lossDt, effDt, expDt);
    }

    public CovgBean findCovg(String covgCd) {
        for (CovgBean covg : covgs) {
            if (covg.getCovgCd().equals(covgCd)) {
                return covg;
            }
        }
        return null;
    }

    public void renew(BigDecimal newPremAmt) {
        effDt = expDt;
        expDt = DtUtil.addYrs(expDt, 1);
        annPremAmt = newPremAmt;
    }

    public String getPolNo() { return polNo; }
    public long getCustId() { return custId; }
    public BigDecimal getAnnPremAmt() { return annPremAmt; }
    public List<CovgBean> getCovgs() { return covgs; }
}
