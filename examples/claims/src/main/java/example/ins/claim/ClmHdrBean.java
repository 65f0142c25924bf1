package example.ins.claim;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import javax.persistence.*;

/** Request by a policyholder to be paid for one loss. */
@Entity
@Table(name = "CLM_HDR")
public class ClmHdrBean {
    @Id
    @GeneratedValue
    @Column(name = "CLM_NO")
    private long clmNo;

    @Column(name = "POL_NO")
    private String polNo;

    @Column(name = "COVG_CD")
    private String covgCd;

    /** Day on which the damage or theft happened. */
    @Column(name = "LOSS_DT")
    private Date lossDt;

    @Column(name = "FNOL_DT")
    private Date fnolDt = new Date();

    @Column(name = "CLM_STS")
    private ClmSts clmSts = ClmSts.OPN;

    @Column(name = "RSV_AMT")
    private BigDecimal rsvAmt = BigDecimal.ZERO;

    /** Sum of the payments issued on the claim so far. */
    @Column(name = "PD_AMT")
    private BigDecimal pdAmt = BigDecimal.ZERO;

    // the subrogation flag
    @Column(name = "SUBRO_FLG")
    private char subroFlg = 'N';

    @OneToMany(cascade = CascadeType.ALL)
    private List<ClmLnBean> clmLns = new ArrayList<ClmLnBean>();

    public ClmHdrBean() {}

    public ClmHdrBean(String polNo, String covgCd, Date lossDt) {
        this.polNo = polNo;
        this.covgCd = covgCd;
        this.lossDt = lossDt;
    }

    public BigDecimal totEstAmt() {
        BigDecimal tot = BigDecimal.ZERO;
        for (ClmLnBean ln : clmLns) {
            tot = tot.add(ln.acvAmt());
        }
        return tot;
    }

    /** Moves an issued payment from the reserve to the paid total. */
    public void postPmt(BigDecimal pmtAmt) {
        pdAmt = pdAmt.add(pmtAmt);
        rsvAmt = rsvAmt.subtract(pmtAmt);
        if (rsvAmt.signum() == 0 && subroFlg != 'Y') {
            clmSts = ClmSts.CLS;
        }
    }

    public long getClmNo() { return clmNo; }
    public String getPolNo() { return polNo; }
    public String getCovgCd() { return covgCd; }
    public Date getLossDt() { return lossDt; }
    public Date getFnolDt() { return fnolDt; }
    public ClmSts getClmSts() { return clmSts; }
    public void setClmSts(ClmSts clmSts) { this.clmSts = clmSts; }
    public BigDecimal getRsvAmt() { return rsvAmt; }
    public void setRsvAmt(BigDecimal rsvAmt) { this.rsvAmt = rsvAmt; }
    public BigDecimal getPdAmt() { return pdAmt; }
    public List<ClmLnBean> getClmLns() { return clmLns; }
}
