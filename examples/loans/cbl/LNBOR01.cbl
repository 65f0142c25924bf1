      ******************************************************************
      * PROGRAM  : LNBOR01
      * FUNCTION : CHANGE THE POSTAL ADDRESS OF A BORROWER
      ******************************************************************
       IDENTIFICATION DIVISION.
       PROGRAM-ID. LNBOR01.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  WS-BORR-ID                  PIC 9(08).
           EXEC SQL INCLUDE SQLCA END-EXEC.
           EXEC SQL INCLUDE DCLBORR END-EXEC.
       COPY LNCOMM.
       COPY LNBORS.
       COPY DFHAID.
       PROCEDURE DIVISION.
       0000-MAIN.
           EVALUATE TRUE
               WHEN EIBCALEN = 0
                   MOVE LOW-VALUES TO LNBORMO
               WHEN EIBAID = DFHPF3
                   EXEC CICS XCTL PROGRAM('LNMNU01') END-EXEC
               WHEN OTHER
                   EXEC CICS RECEIVE MAP('LNBORM') MAPSET('LNBORS')
                   END-EXEC
                   PERFORM 1000-UPD-ADDR
           END-EVALUATE
           EXEC CICS SEND MAP('LNBORM') MAPSET('LNBORS') ERASE
           END-EXEC
           MOVE 'LNBOR01' TO CA-FROM-PGM
           EXEC CICS RETURN TRANSID('LN03') COMMAREA(LN-COMMAREA)
           END-EXEC.
       1000-UPD-ADDR.
           MOVE BORRIDI TO WS-BORR-ID
           MOVE WS-BORR-ID TO BR-ID
           MOVE STRADDRI TO BR-STR-ADDR
           MOVE PSTLCDI TO BR-PSTL-CD
           EXEC SQL
               UPDATE LOANS.BORROWER
                  SET STREET_ADDRESS = :BR-STR-ADDR,
                      POSTAL_CODE = :BR-PSTL-CD
                WHERE BORROWER_ID = :BR-ID
           END-EXEC
           IF SQLCODE = 0
               MOVE 'ADDRESS CHANGED' TO ERRMSGO
           ELSE
               MOVE 'NO SUCH BORROWER' TO ERRMSGO
           END-IF.
