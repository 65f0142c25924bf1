      ******************************************************************
      * MENU OPTIONS AND THE PROGRAM BEHIND EACH
      ******************************************************************
       01  MNU-OPT-DATA.
           05  FILLER  PIC X(28) VALUE 'LOAN INQUIRY        LNINQ01 '.
           05  FILLER  PIC X(28) VALUE 'TAKE A PAYMENT      LNPAY01 '.
           05  FILLER  PIC X(28) VALUE 'BORROWER ADDRESS    LNBOR01 '.
       01  MNU-OPT-TBL REDEFINES MNU-OPT-DATA.
           05  MNU-OPT OCCURS 3 TIMES.
               10  MNU-OPT-DESC        PIC X(20).
               10  MNU-OPT-PGM         PIC X(08).
