      ******************************************************************
      * PROGRAM  : LNMNU01
      * FUNCTION : MAIN MENU OF LOAN SERVICING
      ******************************************************************
       IDENTIFICATION DIVISION.
       PROGRAM-ID. LNMNU01.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  WS-OPT                      PIC 9(01).
       01  WS-NXT-PGM                  PIC X(08).
       COPY LNMNUT.
       COPY LNCOMM.
       COPY LNMNUS.
       COPY DFHAID.
       PROCEDURE DIVISION.
       0000-MAIN.
           EVALUATE TRUE
               WHEN EIBCALEN = 0
                   MOVE LOW-VALUES TO LNMNUMO
               WHEN OTHER
                   EXEC CICS RECEIVE MAP('LNMNUM') MAPSET('LNMNUS')
                   END-EXEC
                   PERFORM 1000-RUN-OPT
           END-EVALUATE
           EXEC CICS SEND MAP('LNMNUM') MAPSET('LNMNUS') ERASE
           END-EXEC
           MOVE 'LNMNU01' TO CA-FROM-PGM
           EXEC CICS RETURN TRANSID('LN00') COMMAREA(LN-COMMAREA)
           END-EXEC.
       1000-RUN-OPT.
           IF OPTNI < '1' OR OPTNI > '3'
               MOVE 'CHOOSE 1, 2 OR 3' TO ERRMSGO
           ELSE
               MOVE OPTNI TO WS-OPT
               MOVE MNU-OPT-PGM (WS-OPT) TO WS-NXT-PGM
               EXEC CICS XCTL PROGRAM(WS-NXT-PGM) END-EXEC
           END-IF.
