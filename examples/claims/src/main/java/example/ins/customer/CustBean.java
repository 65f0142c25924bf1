package example.ins.customer;

import java.util.Date;
import javax.persistence.*;

/** Person who holds or has held a policy. */
@Entity
@Table(name = "CUST")
public class CustBean {
    @Id
    @Column(name = "CUST_ID")
    private long custId;

    @Column(name = "FRST_NM")
    private String frstNm;

    @Column(name = "LST_NM")
    private String lstNm;

    @Column(name = "DOB")
    private Date dob;

    /** Bank account into which the customer's claims are paid. */
    @Column(name = "BNK_ACCT_NO")
    private String bnkAcctNo;

    @Embedded
    private CustAddr mailAddr;

    public String getFullNm() { return frstNm + " " + lstNm; }
    public String getBnkAcctNo() { return bnkAcctNo; }
    public CustAddr getMailAddr() { return mailAddr; }
    public void setMailAddr(CustAddr mailAddr) { this.mailAddr = mailAddr; }
}
