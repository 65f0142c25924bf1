      ******************************************************************
      * PAYMENT WAITING TO BE POSTED (40 BYTES). COPY REPLACING :P:
      ******************************************************************
       01  :P:-REC.
           05  :P:-ACCT-NO             PIC X(10).
           05  :P:-RCVD-DT             PIC 9(08).
           05  :P:-AMT                 PIC S9(07)V99 COMP-3.
      *    HOW THE MONEY REACHED THE BANK
           05  :P:-CHNL-CD             PIC X(01).
               88  :P:-AT-BRANCH       VALUE 'B'.
               88  :P:-DIRECT-DEBIT    VALUE 'D'.
           05  FILLER                  PIC X(16).
