package example.ins.policy;

import java.math.BigDecimal;
import javax.persistence.*;

/** Kind of loss that a policy insures, with its own limit and deductible. */
@Entity
@Table(name = "POL_COVG")
public class CovgBean {
    @Id
    @Column(name = "COVG_CD")
    private String covgCd;

    /** Most that the insurer pays for one loss under this coverage. */
    @Column(name = "LMT_AMT")
    private BigDecimal lmtAmt;

    @Column(name = "DED_AMT")
    private BigDecimal dedAmt;

    protected CovgBean() {}

    public CovgBean(String covgCd, BigDecimal lmtAmt, BigDecimal dedAmt) {
        this.covgCd = covgCd;
        this.lmtAmt = lmtAmt;
        this.dedAmt = dedAmt;
    }

    public String getCovgCd() { return covgCd; }
    public BigDecimal getLmtAmt() { return lmtAmt; }
    public BigDecimal getDedAmt() { return dedAmt; }
}
