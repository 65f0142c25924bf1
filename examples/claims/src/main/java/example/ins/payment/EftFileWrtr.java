package example.ins.payment;

import java.util.ArrayList;
import java.util.List;

/** Collects the day's electronic funds transfers as fixed-width records for the bank. */
public class EftFileWrtr {
    private static final List<String> eftRecs = new ArrayList<String>();

    /** Total of the amounts in the file, in cents, which the bank checks on receipt. */
    private static long ctlTot;

    static synchronized void addEftRec(PmtBean pmt, String bnkAcctNo) {
        long cents = pmt.getPmtAmt().movePointRight(2).longValueExact();
        eftRecs.add(String.format("D%-34s%012d%010d", bnkAcctNo, cents, pmt.getClmNo()));
        ctlTot += cents;
    }

    public static synchronized List<String> closeEftFile() {
        List<String> file = new ArrayList<String>(eftRecs);
        file.add(String.format("T%06d%015d", eftRecs.size(), ctlTot));
        eftRecs.clear();
        ctlTot = 0;
        return file;
    }
}
