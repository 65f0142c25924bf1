package example.ins.payment;

import java.math.BigDecimal;
import javax.persistence.*;

/** Transfer of money to a customer in settlement of a claim. */
@Entity
@Table(name = "CLM_PMT")
public class PmtBean {
    public static final String MTHD_EFT = "E";
    public static final String MTHD_CHK = "C";

    @Id
    @GeneratedValue
    @Column(name = "PMT_ID")
    private long pmtId;

    @Column(name = "CLM_NO")
    private long clmNo;

    @Column(name = "PMT_AMT")
    private BigDecimal pmtAmt;

    /** Way in which the money reaches the payee: bank transfer or check. */
    @Column(name = "PMT_MTHD_CD")
    private String pmtMthdCd;

    @Column(name = "HLD_FLG")
    private char hldFlg = 'N';

    protected PmtBean() {}

    public PmtBean(long clmNo, BigDecimal pmtAmt, String pmtMthdCd) {
        this.clmNo = clmNo;
        this.pmtAmt = pmtAmt;
        this.pmtMthdCd = pmtMthdCd;
    }

    public void hold() { hldFlg = 'Y'; }
    public boolean isHeld() { return hldFlg == 'Y'; }
    public long getPmtId() { return pmtId; }
    public long getClmNo() { return clmNo; }
    public BigDecimal getPmtAmt() { return pmtAmt; }
    public String getPmtMthdCd() { return pmtMthdCd; }
}
