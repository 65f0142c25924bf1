package example.ins.web;

import example.ins.claim.ClmHdrBean;
import example.ins.claim.ClmSvcBean;
import example.ins.common.BizException;
import example.ins.customer.CustBean;
import example.ins.customer.CustSvcBean;
import example.ins.payment.PmtBean;
import example.ins.payment.PmtSvcBean;
import example.ins.policy.PolSvcBean;
import java.io.IOException;
import java.math.BigDecimal;
import javax.ejb.EJB;
import javax.servlet.http.*;

public class PmtServlet extends HttpServlet {
    @EJB private ClmSvcBean clmSvc;
    @EJB private PolSvcBean polSvc;
    @EJB private CustSvcBean custSvc;
    @EJB private PmtSvcBean pmtSvc;

    protected void doPost(HttpServletRequest req, HttpServletResponse res) throws IOException {
        try {
            ClmHdrBean clm = clmSvc.findClm(Long.parseLong(req.getParameter("clmNo")));
            CustBean payee = custSvc.findCust(polSvc.findPol(clm.getPolNo()).getCustId());
            PmtBean pmt = pmtSvc.issPmt(clm, payee, new BigDecimal(req.getParameter("pmtAmt")));
            res.getWriter().println(pmt.isHeld() ? "Held for a supervisor" : "Payment issued");
        } catch (BizException e) {
            res.sendError(HttpServletResponse.SC_CONFLICT, e.getMessage());
        }
    }
}
