      ******************************************************************
      * PROGRAM  : LNINQ01
      * FUNCTION : SHOW THE BALANCE, RATE AND NEXT DUE DATE OF A LOAN
      ******************************************************************
       IDENTIFICATION DIVISION.
       PROGRAM-ID. LNINQ01.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  WS-RESP                     PIC S9(08) COMP.
       01  WS-LOAN-FILE                PIC X(08) VALUE 'LOANMST '.
       01  WS-ED-AMT                   PIC ZZZ,ZZZ,ZZ9.99.
       01  WS-ED-RT                    PIC Z9.999.
       COPY LNMSTR.
           EXEC SQL INCLUDE SQLCA END-EXEC.
           EXEC SQL INCLUDE DCLBORR END-EXEC.
       COPY LNCOMM.
       COPY LNINQS.
       COPY DFHAID.
       PROCEDURE DIVISION.
       0000-MAIN.
           EVALUATE TRUE
               WHEN EIBCALEN = 0
                   MOVE LOW-VALUES TO LNINQMO
               WHEN EIBAID = DFHPF3
                   EXEC CICS XCTL PROGRAM('LNMNU01') END-EXEC
               WHEN OTHER
                   EXEC CICS RECEIVE MAP('LNINQM') MAPSET('LNINQS')
                   END-EXEC
                   PERFORM 1000-SHOW-LOAN
           END-EVALUATE
           EXEC CICS SEND MAP('LNINQM') MAPSET('LNINQS') ERASE
           END-EXEC
           MOVE 'LNINQ01' TO CA-FROM-PGM
           EXEC CICS RETURN TRANSID('LN01') COMMAREA(LN-COMMAREA)
           END-EXEC.
       1000-SHOW-LOAN.
           MOVE ACCTNOI TO LN-ACCT-NO CA-ACCT-NO
           EXEC CICS READ FILE(WS-LOAN-FILE) INTO(LOAN-MSTR-REC)
               RIDFLD(LN-ACCT-NO) RESP(WS-RESP)
           END-EXEC
           IF WS-RESP = DFHRESP(NORMAL)
               MOVE LN-PRIN-BAL TO WS-ED-AMT
               MOVE WS-ED-AMT TO PRINBALO
               MOVE LN-INT-RT TO WS-ED-RT
               MOVE WS-ED-RT TO INTRTO
               MOVE LN-NXT-DUE-DT TO DUEDTO
               PERFORM 1100-GET-BORR
           ELSE
               MOVE 'NO SUCH LOAN' TO ERRMSGO
           END-IF.
       1100-GET-BORR.
           MOVE LN-BORR-ID TO BR-ID
           EXEC SQL
               SELECT FULL_NAME INTO :BR-NM
                 FROM LOANS.BORROWER WHERE BORROWER_ID = :BR-ID
           END-EXEC
           IF SQLCODE = 0
               MOVE BR-NM TO BORRNMO
           END-IF.
