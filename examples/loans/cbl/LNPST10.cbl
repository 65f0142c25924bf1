      ******************************************************************
      * PROGRAM  : LNPST10
      * FUNCTION : POST THE DAY'S PAYMENTS TO THE LOANS, AND SET ASIDE
      *            THOSE THAT MATCH NO LOAN
      ******************************************************************
       IDENTIFICATION DIVISION.
       PROGRAM-ID. LNPST10.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT PMT-FILE ASSIGN TO AS-PMTIN.
           SELECT REJ-FILE ASSIGN TO UT-S-PMTREJ.
           SELECT LOAN-FILE ASSIGN TO LOANS
               ORGANIZATION INDEXED ACCESS RANDOM
               RECORD KEY LN-ACCT-NO.
       DATA DIVISION.
       FILE SECTION.
       FD  PMT-FILE.
       COPY LNPMTR REPLACING ==:P:== BY ==PMT==.
       FD  REJ-FILE.
       COPY LNPMTR REPLACING ==:P:== BY ==REJ==.
       FD  LOAN-FILE.
       COPY LNMSTR.
       WORKING-STORAGE SECTION.
       01  WS-EOF-SW                   PIC X(01) VALUE 'N'.
           88  WS-EOF                  VALUE 'Y'.
       01  WS-TO-INT                   PIC S9(07)V99 COMP-3.
       PROCEDURE DIVISION.
       0000-MAIN.
           OPEN INPUT PMT-FILE OUTPUT REJ-FILE I-O LOAN-FILE
           PERFORM UNTIL WS-EOF
               READ PMT-FILE
                   AT END SET WS-EOF TO TRUE
                   NOT AT END PERFORM 1000-FIND-LOAN
               END-READ
           END-PERFORM
           CLOSE PMT-FILE REJ-FILE LOAN-FILE
           GOBACK.
       1000-FIND-LOAN.
           MOVE PMT-ACCT-NO TO LN-ACCT-NO
           READ LOAN-FILE
               INVALID KEY WRITE REJ-REC FROM PMT-REC
               NOT INVALID KEY PERFORM 2000-APPLY-PMT
           END-READ.
      * A PAYMENT CLEARS ACCRUED INTEREST FIRST, THEN PRINCIPAL
       2000-APPLY-PMT.
           COMPUTE WS-TO-INT = FUNCTION MIN (PMT-AMT LN-ACCR-INT)
           SUBTRACT WS-TO-INT FROM LN-ACCR-INT
           COMPUTE LN-PRIN-BAL = LN-PRIN-BAL - PMT-AMT + WS-TO-INT
           IF LN-PRIN-BAL > 0
               SET LN-ACTIVE TO TRUE
               PERFORM 2100-ROLL-DUE-DT
           ELSE
               SET LN-PAID-OFF TO TRUE
           END-IF
           REWRITE LOAN-MSTR-REC.
       2100-ROLL-DUE-DT.
           IF LN-DUE-MM = 12
               MOVE 1 TO LN-DUE-MM
               ADD 1 TO LN-DUE-CCYY
           ELSE
               ADD 1 TO LN-DUE-MM
           END-IF.
