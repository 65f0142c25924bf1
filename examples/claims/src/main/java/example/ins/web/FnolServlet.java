package example.ins.web;

import example.ins.claim.ClmHdrBean;
import example.ins.claim.ClmLnBean;
import example.ins.claim.ClmSvcBean;
import example.ins.common.BizException;
import example.ins.common.DtUtil;
import java.io.IOException;
import java.math.BigDecimal;
import javax.ejb.EJB;
import javax.servlet.ServletException;
import javax.servlet.http.*;

/** Screen on which the call centre records a first notice of loss. */
public class FnolServlet extends HttpServlet {
    @EJB
    private ClmSvcBean clmSvc;

    protected void doPost(HttpServletRequest req, HttpServletResponse res) throws ServletException, IOException {
        try {
            ClmHdrBean clm = clmSvc.regFnol(
                req.getParameter("polNo"), req.getParameter("covgCd"), DtUtil.parseDt(req.getParameter("lossDt")));
            BigDecimal estAmt = new BigDecimal(req.getParameter("estAmt"));
            clmSvc.addClmLn(clm.getClmNo(), new ClmLnBean(req.getParameter("itmDesc"), estAmt, 0));
            clmSvc.adjudClm(clm.getClmNo());
            req.setAttribute("clm", clmSvc.findClm(clm.getClmNo()));
        } catch (BizException e) {
            req.setAttribute("errMsg", e.getErrCd() + " " + e.getMessage());
        }
        req.getRequestDispatcher("/fnol.jsp").forward(req, res);
    }
}
