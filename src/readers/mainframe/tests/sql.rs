use super::*;

const SCHEMA: &str = "-- Money lent
create table bank.loan (
  id integer not null, -- The loan's number
  rate decimal(5, 2),
  state char(1) check (state in ('A', 'P')),
  primary key (id)
);
comment on column bank.loan.rate is 'Yearly; fixed';
label on loan (state is 'Loan state');
CREATE TABLE `payment` (loan_id int COMMENT 'What it pays', KEY by_loan (loan_id));
ALTER TABLE payment ADD FOREIGN KEY (loan_id) REFERENCES loan (id);
CREATE VIEW late AS SELECT * FROM loan l, payment p;";

#[test]
fn tables_have_columns_comments_and_keys() {
    let analysis = analysed(&[("schema.sql", SCHEMA)]);
    let columns = |table| {
        let members = analysis.named(table).declared.members.iter();
        members.map(|it| format!("{} {}: {}", it.name, it.type_name, it.doc)).collect::<Vec<_>>()
    };
    assert_eq!(
        columns("LOAN"),
        ["ID INTEGER: The loan's number", "RATE DECIMAL(5,2): Yearly; fixed", "STATE CHAR(1): "]
    );
    assert_eq!(columns("PAYMENT"), ["LOAN_ID INT: What it pays"]);
    assert_eq!(analysis.named("LOAN").declared.doc, "Money lent");
    assert_eq!(analysis.member_of("LOAN", "STATE").data.as_ref().unwrap().values, ["'A'", "'P'"]);
    assert_eq!(analysis.clues_of("LOAN", ClueKind::Label), ["STATE: Loan state"]);
    assert_eq!(analysis.targets_of("PAYMENT"), ["LOAN"]);
    assert_eq!(analysis.targets_of("LATE"), ["LOAN", "PAYMENT"]);
}

#[test]
fn embedded_statements_give_tables_and_pair_host_variables() {
    let statements = "EXEC SQL DECLARE C CURSOR FOR SELECT L.ID, RATE FROM BANK.LOAN L
  WHERE STATE = :WS-ST FOR UPDATE OF RATE END-EXEC
EXEC SQL FETCH C INTO :WS-ID, :REC.WS-RT:WS-IND END-EXEC
EXEC SQL INSERT INTO PAYMENT (LOAN_ID) VALUES (:WS-KEY) END-EXEC";
    let analysis = analysed(&[("schema.sql", SCHEMA), ("A.cbl", &program("A", "", statements))]);
    assert_eq!(analysis.stores_of("A"), ["LOAN r", "PAYMENT w"]);
    assert_eq!(analysis.targets_of("A"), ["LOAN", "PAYMENT"]);
    assert_eq!(
        analysis.clues_of("A", ClueKind::Column),
        ["WS-ST: STATE", "WS-ID: ID", "WS-RT: RATE", "WS-KEY: LOAN_ID"]
    );
}

#[test]
fn a_job_may_create_the_tables() {
    let job = "//MAKE JOB\n//S EXEC PGM=IKJEFT01\n//SYSIN DD *\n CREATE TABLE <DB>.LOAN (ID INT);\n";
    let analysis =
        analysed(&[("MAKE.jcl", job), ("A.cbl", &program("A", "", "EXEC SQL DELETE FROM LOAN END-EXEC"))]);
    assert_eq!(analysis.targets_of("A"), ["MAKE"]);
    assert_eq!(analysis.member_of("MAKE", "ID").type_name, "INT");
}
