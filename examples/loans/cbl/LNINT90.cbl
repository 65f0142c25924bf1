      ******************************************************************
      * PROGRAM  : LNINT90
      * FUNCTION : WORK OUT SIMPLE INTEREST ON A YEAR OF 365 DAYS
      ******************************************************************
       IDENTIFICATION DIVISION.
       PROGRAM-ID. LNINT90.
       DATA DIVISION.
       LINKAGE SECTION.
       COPY LNINTP.
       PROCEDURE DIVISION USING INT-PARMS.
       0000-CALC-INT.
           COMPUTE IP-INT-AMT ROUNDED =
               IP-PRIN-AMT * IP-ANN-RT * IP-NBR-DAYS / 36500
           GOBACK.
