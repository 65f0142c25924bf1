package example.ins.claim;

import static org.junit.Assert.assertEquals;

import example.ins.common.RsvCalc;
import example.ins.policy.CovgBean;
import java.math.BigDecimal;
import java.util.Date;
import org.junit.Test;

public class RsvCalcTest {
    @Test
    public void deductibleComesOffBeforeTheLimit() {
        ClmHdrBean clm = new ClmHdrBean("HO-1001", "FIRE", new Date());
        clm.getClmLns().add(new ClmLnBean("Kitchen", new BigDecimal("10200.00"), 0));
        CovgBean covg = new CovgBean("FIRE", new BigDecimal("10000.00"), new BigDecimal("500.00"));
        assertEquals(new BigDecimal("9700.00"), RsvCalc.calcRsvAmt(clm, covg));
    }
}
