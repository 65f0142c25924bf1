package example.ins.claim;

/** Stage that a claim has reached between first notice and closure. */
public enum ClmSts {
    /** Open: reported and awaiting a decision. */
    OPN,
    /** Referred to an adjuster. */
    REF,
    /** Approved for payment. */
    APR,
    DEN,
    CLS
}
