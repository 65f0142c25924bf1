package example.ins.policy;

import example.ins.customer.CustAddr;
import example.ins.customer.CustBean;

/** Lays out a customer's name and address for a window envelope. */
public class CustAddrFmt {
    static final int MAX_LN_LEN = 35;

    public static String fmtMailAddr(CustBean cust) {
        CustAddr addr = cust.getMailAddr();
        return cut(cust.getFullNm()) + "\n"
            + cut(addr.getAddrLn1()) + "\n"
            + cut(addr.getPostCd() + " " + addr.getCityNm());
    }

    private static String cut(String s) {
        return s.length() > MAX_LN_LEN ? s.substring(0, MAX_LN_LEN) : s;
    }
}
