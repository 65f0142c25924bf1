package example.ins.claim;

import example.ins.common.AmtUtil;
import java.math.BigDecimal;
import javax.persistence.*;

/** One damaged or stolen item within a claim. */
@Entity
@Table(name = "CLM_LN")
public class ClmLnBean {
    @Id
    @GeneratedValue
    private long lnSeq;

    @Column(name = "ITM_DESC")
    private String itmDesc;

    /** This is used to store the repair estimate and/or other relevant data. */
    @Column(name = "EST_AMT")
    private BigDecimal estAmt;

    /** Share of the item's value lost to age and wear. */
    @Column(name = "DEPR_PCT")
    private int deprPct;

    protected ClmLnBean() {}

    public ClmLnBean(String itmDesc, BigDecimal estAmt, int deprPct) {
        this.itmDesc = itmDesc;
        this.estAmt = estAmt;
        this.deprPct = deprPct;
    }

    /** Actual cash value: the estimate less depreciation. */
    public BigDecimal acvAmt() {
        return AmtUtil.pct(estAmt, 100 - deprPct);
    }
}
