-- A person or firm that owes money on at least one loan
CREATE TABLE LOANS.BORROWER
( BORROWER_ID     INTEGER  NOT NULL,
  FULL_NAME       CHAR(40) NOT NULL,  -- As on the loan agreement
  STREET_ADDRESS  CHAR(40) NOT NULL,
  POSTAL_CODE     CHAR(10) NOT NULL,
  RISK_GRADE      CHAR(1)  NOT NULL
                  CHECK (RISK_GRADE IN ('A', 'B', 'C')),
  PRIMARY KEY (BORROWER_ID)
);

COMMENT ON COLUMN LOANS.BORROWER.RISK_GRADE
  IS 'Chance of default, from A to C';
