//! Routines, triggers and tables in SQL files.

use serde_json::json;

use super::Report;
use crate::sandbox::Sandbox;

#[test]
fn a_package_is_called_from_java_and_calls_others() {
    let body = "CREATE OR REPLACE PACKAGE BODY permit_api AS
  PROCEDURE revoke_one(p_id NUMBER) IS
  BEGIN
    IF p_id > 0 THEN UPDATE permit SET state = 'R' WHERE id = p_id; END IF;
    note_change(p_id);
  END;
END permit_api;
/
CREATE FUNCTION note_change(id NUMBER) RETURN NUMBER IS BEGIN RETURN 1; END;
/";
    let report = Report::of(&[
        ("Desk.java", r#"class Desk { String call = "{call permit_api.revoke_one(?)}"; }"#),
        ("api.pkb", body),
        ("api.pks", "CREATE PACKAGE permit_api AS PROCEDURE revoke_one(p_id NUMBER); END;"),
        ("permit.sql", "CREATE TABLE permit (id NUMBER(9), state VARCHAR2(1));"),
    ]);
    let expected = [
        "Desk.java:1 calls PERMIT_API.REVOKE_ONE",
        "api.pkb:4 data PERMIT",
        "api.pkb:5 calls NOTE_CHANGE",
        "api.pks:1 pairs PERMIT_API",
    ];
    assert_eq!(report.edges(), expected);
    assert_eq!(report.uses("::Desk"), ["api.pkb::PERMIT_API"]);
}

#[test]
fn one_script_may_hold_tables_procedures_and_triggers() {
    let script = "USE shop\nGO\nCREATE TABLE [dbo].[Fine] ([Id] INT, [Order] INT)\nGO
CREATE OR ALTER PROCEDURE [dbo].[Settle] @Id INT AS
CREATE TABLE #work (Id INT)
UPDATE f SET Paid = 1 FROM dbo.Fine f WHERE Id = @Id
GO
CREATE TRIGGER Watch ON dbo.Fine AFTER INSERT, UPDATE AS BEGIN
  EXEC dbo.Settle 1
END
CREATE TABLE Car (Id INT)";
    let report = Report::of(&[("all.sql", script)]);
    assert_eq!(report.names(), ["FINE", "SETTLE", "WATCH", "CAR"]);
    let access = json!([{"store": "FINE", "is_table": true, "reads": false, "writes": true}]);
    assert_eq!(report.component("::SETTLE")["data_access"], access);
    assert_eq!(report.component("::WATCH")["entry_point"], "trigger on INSERT or UPDATE of FINE");
    assert_eq!(report.edges(), ["all.sql:7 data FINE", "all.sql:9 data FINE", "all.sql:10 calls SETTLE"]);
}

#[test]
fn only_columns_are_columns() {
    let ddl = "CREATE TABLE T (D SMALLINT CHECK (D IN (-1, 0.5)), S CHAR(1), AT TIMESTAMP(6) WITH TIME ZONE,
  N LONG VARCHAR, PERIOD CHAR(6), PERIOD SYSTEM_TIME (A, B), CONSTRAINT C CHECK (S IN ('O','C'))) IN DB.TS;
ALTER TABLE T ADD VERSIONING USE HISTORY TABLE H;
ALTER TABLE T ADD RESTRICT ON DROP;
ALTER TABLE T ADD COLUMN X INT ADD COLUMN Y INT;
ALTER TABLE T ADD (Z VARCHAR2(9 BYTE));
ALTER TABLE T ADD PARTITION ENDING AT (100);";
    let rows = Sandbox::new(&[("t.ddl", ddl)]).json(&["dictionary", "--table", "data", "--format", "json"]);
    let rows = rows
        .as_array()
        .unwrap()
        .iter()
        .map(|row| format!("{} {} {}", row["name"], row["type"], row["allowed_values"]));
    let expected = "D SMALLINT [-1,0.5]; S CHAR(1) ['O','C']; AT TIMESTAMP(6) WITH TIME ZONE []; N LONG VARCHAR []; \
                    PERIOD CHAR(6) []; X INT []; Y INT []; Z VARCHAR2(9 BYTE) []";
    assert_eq!(Vec::from_iter(rows).join("; ").replace('"', ""), expected);
}
