package example.ins.common;

import java.util.Calendar;
import java.util.Date;

/** Date arithmetic in whole days. */
public final class DtUtil {
    private static final long MS_PER_DAY = 86400000L;

    public static boolean between(Date dt, Date from, Date to) {
        return !dt.before(from) && dt.before(to);
    }

    public static long daysBtwn(Date from, Date to) {
        return (to.getTime() - from.getTime()) / MS_PER_DAY;
    }

    public static Date addYrs(Date dt, int yrs) {
        Calendar cal = Calendar.getInstance();
        cal.setTime(dt);
        cal.add(Calendar.YEAR, yrs);
        return cal.getTime();
    }

    public static Date parseDt(String isoDt) {
        return java.sql.Date.valueOf(isoDt);
    }
}
