      ******************************************************************
      * PARAMETERS OF THE INTEREST ROUTINE
      ******************************************************************
       01  INT-PARMS.
           05  IP-PRIN-AMT             PIC S9(09)V99 COMP-3.
           05  IP-ANN-RT               PIC S9(02)V999 COMP-3.
           05  IP-NBR-DAYS             PIC S9(04) COMP.
           05  IP-INT-AMT              PIC S9(07)V99 COMP-3.
