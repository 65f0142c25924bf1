//! Code in languages that have no reader.

use serde_json::json;

use super::Report;
use crate::sandbox::Sandbox;

const RATE: &str = " /* Works out the yearly rate. Unlike R3. */
 R1: PROC OPTIONS(MAIN);
   %INCLUDE SYSLIB(LOANREC);
   CALL R2;
   EXEC SQL UPDATE LOAN SET RATE = :R;
 END;
";

#[test]
fn members_are_linked_by_name_in_both_directions() {
    let report = Report::of(&[
        ("LOANREC", " DCL 1 LOAN,\n  2 RATE FIXED DEC(5,2);\n"),
        ("NIGHT.jcl", "//NIGHT JOB\n//S1 EXEC PGM=R1\n"),
        ("R1.PLI", RATE),
        ("R2.asm", "R2       CSECT\n         END\n"),
        ("R3.pli", " R3: PROC; END;\n"),
    ]);
    assert_eq!(report.column("files", "language"), ["pl/i", "jcl", "pl/i", "hlasm", "pl/i"]);
    assert_eq!(report.edges(), ["NIGHT.jcl:2 calls R1", "R1.PLI:3 includes LOANREC", "R1.PLI:4 calls R2"]);
    assert_eq!(report.0["unresolved"], json!([]));
    assert_eq!((&report.0["files"][0]["plain"], report.0["files"][1].get("plain")), (&json!(true), None));
    assert_eq!(report.component("::R1")["entry_point"], "main");
    assert_eq!(report.component("::R1")["data_access"][0]["store"], "LOAN");
}

#[test]
fn a_rule_file_reaches_a_prompt_and_the_rest_is_counted() {
    let sandbox = Sandbox::new(&[
        ("Order.java", "class Order { Object rules = load(\"rules/Promo.drl\"); }"),
        ("rules/Promo.drl", "rule \"ten\"\n when Order(code == 1) then total.setDiscount(0.10);\nend\n"),
        ("Fee.vb", "Module Fee\nEnd Module\n"),
        ("README.md", "# Shop\n"),
        ("a.yml", "a: 1\n"),
        ("b.yml", "b: 1\n"),
        ("build.mk", "all:\n"),
        ("gradlew.bat", "@echo off\n"),
    ]);
    let report = Report::run(&sandbox, &[]);
    assert_eq!(report.names(), ["Fee", "Order", "Promo"]);
    assert_eq!(report.edges(), ["Order.java:1 mentions Promo", "rules/Promo.drl:2 mentions Order"]);
    assert_eq!(report.0["unread"][0], json!({"extension": "yml", "files": 2}));
    assert!(sandbox.stdout(&["analyze"]).contains("Not read as code: 2 .yml, 1 .bat, 1 .md, 1 .mk"));
    let prompts = sandbox.stdout(&["prompt", "--all"]);
    assert!(prompts.contains("setDiscount(0.10)") && prompts.contains("2 .yml, 1 .bat, 1 .mk"), "{prompts}");
}

#[test]
fn code_that_an_earlier_release_could_not_read_is_no_drift() {
    let sandbox = Sandbox::new(&[("Order.java", "class Order {}")]);
    sandbox.stdout(&["save"]);
    sandbox.write("R1.pli", RATE);
    assert_eq!(sandbox.run(&["check"]).code, 1);

    let path = ".codebrief/default/fingerprints.json";
    sandbox.write(path, sandbox.read(path).replace("\"readers\": 1,", ""));
    assert_eq!(sandbox.run(&["check"]).code, 0);
    sandbox.write("Line.java", "class Line {}");
    assert_eq!(sandbox.run(&["check"]).code, 1);
}
