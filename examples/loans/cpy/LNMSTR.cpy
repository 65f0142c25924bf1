      ******************************************************************
      * LOAN MASTER: ONE RECORD FOR EACH LOAN (100 BYTES)
      ******************************************************************
       01  LOAN-MSTR-REC.
           05  LN-ACCT-NO              PIC X(10).
           05  LN-BORR-ID              PIC 9(08).
           05  LN-STAT-CD              PIC X(01).
               88  LN-ACTIVE           VALUE 'A'.
               88  LN-DELQ             VALUE 'D'.
               88  LN-PAID-OFF         VALUE 'P'.
               88  LN-CHG-OFF          VALUE 'C'.
           05  LN-ORIG-AMT             PIC S9(09)V99 COMP-3.
      *    PRINCIPAL STILL OWED AFTER THE LAST POSTED PAYMENT
           05  LN-PRIN-BAL             PIC S9(09)V99 COMP-3.
      *    YEARLY RATE AS A PERCENTAGE, FIXED FOR THE WHOLE TERM
           05  LN-INT-RT               PIC S9(02)V999 COMP-3.
      *    INTEREST EARNED BUT NOT YET PAID
           05  LN-ACCR-INT             PIC S9(07)V99 COMP-3.
           05  LN-TERM-MTHS            PIC S9(04) COMP.
           05  LN-NXT-DUE-DT           PIC 9(08).
           05  LN-NXT-DUE-X REDEFINES LN-NXT-DUE-DT.
               10  LN-DUE-CCYY         PIC 9(04).
               10  LN-DUE-MM           PIC 9(02).
               10  LN-DUE-DD           PIC 9(02).
      *    DAYS LATE IN EACH OF THE LAST TWELVE MONTHS, NEWEST FIRST
           05  LN-DPD-HIST             PIC S9(03) COMP-3 OCCURS 12.
           05  FILLER                  PIC X(27).
