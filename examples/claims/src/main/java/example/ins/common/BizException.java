package example.ins.common;

/** Breach of a business rule, with the code that the help desk looks up. */
public class BizException extends Exception {
    private final String errCd;

    public BizException(String errCd, String msg) {
        super(msg);
        this.errCd = errCd;
    }

    public String getErrCd() { return errCd; }
}
