      ******************************************************************
      * HOST VARIABLES FOR THE BORROWER TABLE
      ******************************************************************
           EXEC SQL DECLARE LOANS.BORROWER TABLE
           ( BORROWER_ID               INTEGER NOT NULL,
             FULL_NAME                 CHAR(40) NOT NULL,
             STREET_ADDRESS            CHAR(40) NOT NULL,
             POSTAL_CODE               CHAR(10) NOT NULL,
             RISK_GRADE                CHAR(1) NOT NULL
           ) END-EXEC.
       01  DCLBORROWER.
           10  BR-ID                   PIC S9(09) COMP.
           10  BR-NM                   PIC X(40).
           10  BR-STR-ADDR             PIC X(40).
           10  BR-PSTL-CD              PIC X(10).
           10  BR-RSK-GRD              PIC X(01).
