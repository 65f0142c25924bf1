      ******************************************************************
      * PROGRAM  : LNACR20
      * FUNCTION : ACCRUE ONE DAY'S INTEREST ON EVERY OPEN LOAN, AND
      *            FLAG THOSE THAT ARE OVER 30 DAYS PAST DUE
      ******************************************************************
       IDENTIFICATION DIVISION.
       PROGRAM-ID. LNACR20.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT LOAN-FILE ASSIGN TO LOANS
               ORGANIZATION INDEXED ACCESS SEQUENTIAL
               RECORD KEY LN-ACCT-NO.
       DATA DIVISION.
       FILE SECTION.
       FD  LOAN-FILE.
       COPY LNMSTR.
       WORKING-STORAGE SECTION.
       01  WS-EOF-SW                   PIC X(01) VALUE 'N'.
           88  WS-EOF                  VALUE 'Y'.
       01  WS-INT-PGM                  PIC X(08) VALUE 'LNINT90'.
       01  WS-RUN-DT                   PIC 9(08).
       01  WS-DPD                      PIC S9(05) COMP-3.
       COPY LNINTP.
       PROCEDURE DIVISION.
       0000-MAIN.
           ACCEPT WS-RUN-DT FROM DATE YYYYMMDD
           OPEN I-O LOAN-FILE
           PERFORM UNTIL WS-EOF
               READ LOAN-FILE
                   AT END SET WS-EOF TO TRUE
                   NOT AT END PERFORM 1000-ACCR-INT
               END-READ
           END-PERFORM
           CLOSE LOAN-FILE
           GOBACK.
       1000-ACCR-INT.
           IF LN-ACTIVE OR LN-DELQ
               MOVE LN-PRIN-BAL TO IP-PRIN-AMT
               MOVE LN-INT-RT TO IP-ANN-RT
               MOVE 1 TO IP-NBR-DAYS
               CALL WS-INT-PGM USING INT-PARMS
               ADD IP-INT-AMT TO LN-ACCR-INT
               PERFORM 2000-CHK-DELQ
               REWRITE LOAN-MSTR-REC
           END-IF.
      * COLLECTIONS IS TOLD ONCE, ON THE DAY A LOAN TURNS DELINQUENT
       2000-CHK-DELQ.
           COMPUTE WS-DPD = FUNCTION INTEGER-OF-DATE (WS-RUN-DT)
                          - FUNCTION INTEGER-OF-DATE (LN-NXT-DUE-DT)
           COMPUTE LN-DPD-HIST (1) = FUNCTION MAX (WS-DPD 0)
           IF WS-DPD > 30 AND LN-ACTIVE
               SET LN-DELQ TO TRUE
               CALL 'COLNOTE' USING LN-ACCT-NO
           END-IF.
