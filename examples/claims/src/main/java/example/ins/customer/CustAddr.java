package example.ins.customer;

import javax.persistence.Embeddable;

/** CustAddr class. */
@Embeddable
public class CustAddr {
    private String addrLn1;
    private String cityNm;
    private String postCd;

    public boolean isCmplt() {
        return addrLn1 != null && cityNm != null && postCd != null;
    }

    public String getAddrLn1() { return addrLn1; }
    public String getCityNm() { return cityNm; }
    public String getPostCd() { return postCd; }
}
