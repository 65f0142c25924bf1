      ******************************************************************
      * PROGRAM  : LNPAY01
      * FUNCTION : TAKE A PAYMENT AT THE COUNTER AND QUEUE IT FOR THE
      *            NIGHTLY POSTING RUN
      ******************************************************************
       IDENTIFICATION DIVISION.
       PROGRAM-ID. LNPAY01.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  WS-RESP                     PIC S9(08) COMP.
       01  WS-RBA                      PIC S9(08) COMP.
       COPY LNMSTR.
       COPY LNPMTR REPLACING ==:P:== BY ==PMT==.
       COPY LNCOMM.
       COPY LNPAYS.
       COPY DFHAID.
       PROCEDURE DIVISION.
       0000-MAIN.
           EVALUATE TRUE
               WHEN EIBCALEN = 0
                   MOVE LOW-VALUES TO LNPAYMO
               WHEN EIBAID = DFHPF3
                   EXEC CICS XCTL PROGRAM('LNMNU01') END-EXEC
               WHEN OTHER
                   EXEC CICS RECEIVE MAP('LNPAYM') MAPSET('LNPAYS')
                   END-EXEC
                   PERFORM 1000-EDIT-PMT
           END-EVALUATE
           EXEC CICS SEND MAP('LNPAYM') MAPSET('LNPAYS') ERASE
           END-EXEC
           MOVE 'LNPAY01' TO CA-FROM-PGM
           EXEC CICS RETURN TRANSID('LN02') COMMAREA(LN-COMMAREA)
           END-EXEC.
      * A LOAN THAT IS PAID OFF OR CHARGED OFF TAKES NO MORE PAYMENTS
       1000-EDIT-PMT.
           MOVE ACCTNOI TO LN-ACCT-NO
           EXEC CICS READ FILE('LOANMST') INTO(LOAN-MSTR-REC)
               RIDFLD(LN-ACCT-NO) RESP(WS-RESP)
           END-EXEC
           EVALUATE TRUE
               WHEN WS-RESP NOT = DFHRESP(NORMAL)
                   MOVE 'NO SUCH LOAN' TO ERRMSGO
               WHEN LN-PAID-OFF OR LN-CHG-OFF
                   MOVE 'THE LOAN IS CLOSED' TO ERRMSGO
               WHEN OTHER
                   PERFORM 2000-QUE-PMT
           END-EVALUATE.
       2000-QUE-PMT.
           MOVE LN-ACCT-NO TO PMT-ACCT-NO
           MOVE FUNCTION CURRENT-DATE (1:8) TO PMT-RCVD-DT
           COMPUTE PMT-AMT = FUNCTION NUMVAL (PMTAMTI)
           SET PMT-AT-BRANCH TO TRUE
           EXEC CICS WRITE FILE('PMTQUE') FROM(PMT-REC)
               RIDFLD(WS-RBA) RBA
           END-EXEC
           MOVE 'PAYMENT TAKEN' TO ERRMSGO.
