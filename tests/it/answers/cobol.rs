//! The five questions on a small batch system.

use super::rows;
use crate::sandbox::Sandbox;

const JOB: &str = "//PAYRUN JOB\n//POST EXEC PGM=PAYPOST\n//ACCTS DD DSN=BANK.ACCTS,DISP=SHR\n";

const ACCOUNT: &str = "       01  ACCT-REC.
           05  ACCT-NO     PIC 9(8).
           05  ACCT-BAL    PIC S9(7)V99.
           05  ACCT-LIMIT  PIC S9(7)V99.
";

const POST: &str = "       IDENTIFICATION DIVISION.
       PROGRAM-ID. PAYPOST.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT ACCT-FILE ASSIGN TO ACCTS FILE STATUS IS WS-FS.
       DATA DIVISION.
       FILE SECTION.
       FD  ACCT-FILE.
           COPY ACCOUNT.
       WORKING-STORAGE SECTION.
       01  WS-FS           PIC XX.
       01  WS-AMOUNT       PIC S9(7)V99.
       01  WS-REASON       PIC X(40).
       01  NOTICE.
           05  FILLER      PIC X(4).
           05  NOTICE-ACCT PIC 9(8).
           05  NOTICE-SUM  PIC S9(7)V99.
       PROCEDURE DIVISION.
       MAIN-LINE.
           OPEN I-O ACCT-FILE
           READ ACCT-FILE
           IF WS-FS NOT = '00'
               DISPLAY 'CANNOT READ THE ACCOUNTS'
               PERFORM LOG-ERROR
           END-IF
           PERFORM POST-PAYMENT
           GOBACK.
       POST-PAYMENT.
           IF ACCT-BAL + WS-AMOUNT > ACCT-LIMIT
               MOVE 'OVER THE LIMIT' TO WS-REASON
           ELSE
               ADD WS-AMOUNT TO ACCT-BAL
               REWRITE ACCT-REC
           END-IF
           MOVE ACCT-NO TO NOTICE-ACCT
           CALL 'NOTIFY' USING NOTICE.
       LOG-ERROR.
           CALL 'AUDITOR'.
       OLD-POSTING.
           MOVE 0 TO ACCT-BAL.
";

const NOTIFY: &str = "       IDENTIFICATION DIVISION.
       PROGRAM-ID. NOTIFY.
       DATA DIVISION.
       LINKAGE SECTION.
       01  LK-AREA.
           05  LK-KIND     PIC X(4).
           05  LK-WHO      PIC 9(8).
           05  LK-HOW-MUCH PIC S9(7)V99.
       PROCEDURE DIVISION USING LK-AREA.
           GOBACK.
";

const UNUSED: &str = "       IDENTIFICATION DIVISION.\n       PROGRAM-ID. RETIRED.\n       PROCEDURE DIVISION.\n           GOBACK.\n";

fn bank() -> Sandbox {
    Sandbox::new(&[
        ("PAYRUN.jcl", JOB),
        ("ACCOUNT.cpy", ACCOUNT),
        ("PAYPOST.cbl", POST),
        ("NOTIFY.cbl", NOTIFY),
        ("RETIRED.cbl", UNUSED),
    ])
}

#[test]
fn a_trace_goes_from_the_job_to_its_stores_and_leaves_error_handling_out() {
    let bank = bank();
    let steps = rows(
        &bank.json(&["trace", "payrun", "--json"])["steps"],
        &["depth", "kind", "name", "detail", "line"],
    );
    let expected = [
        "0 job PAYRUN  1",
        "1 step POST  2",
        "2 program PAYPOST  2",
        "3 paragraph MAIN-LINE  20",
        "4 store BANK.ACCTS read 22",
        "4 paragraph POST-PAYMENT  27",
        "5 store BANK.ACCTS update 34",
        "5 program NOTIFY  37",
    ];
    assert_eq!(steps, expected);
    assert!(bank.stdout(&["trace", "PAYRUN", "--all"]).contains("program AUDITOR (absent)"));
    assert!(bank.stdout(&["trace", "PAYRUN", "--mermaid"]).contains("n5 -->|update| n4"));
    assert!(bank.error(&["trace", "NOWHERE"]).contains("--table entry-points"));
}

#[test]
fn uses_tells_setting_from_testing_and_reading() {
    let uses = rows(&bank().json(&["uses", "acct-bal", "--json"]), &["role", "path", "line"]);
    let expected = [
        "declare ACCOUNT.cpy 3",
        "set PAYPOST.cbl 33",
        "set PAYPOST.cbl 41",
        "test PAYPOST.cbl 30",
        "read PAYPOST.cbl 33",
    ];
    assert_eq!(uses, expected);
}

#[test]
fn impact_follows_a_value_by_its_position_into_another_layout() {
    let impact = bank().json(&["impact", "ACCT-NO", "--json"]);
    assert_eq!(
        rows(&impact["fields"], &["via"]),
        ["", "ACCT-NO → NOTICE-ACCT", "ACCT-NO → NOTICE-ACCT → LK-WHO"]
    );
    assert_eq!(impact["stores"][0], "BANK.ACCTS");
    assert_eq!(impact["entry_points"][0], "PAYRUN");
}

#[test]
fn a_rule_is_worded_with_the_glossary_and_a_status_check_is_none() {
    let bank = bank();
    bank.write("../terms.json", r#"{"entries": {"ACCT-LIMIT": {"identifier": "ACCT-LIMIT", "business_name": "Ceiling", "confidence": 1}}}"#);
    let rules = bank.json(&["business-rules", "--json", "--load-glossary", "../terms.json"]);
    let expected = "[[30,35]] ACCT-BAL + WS-AMOUNT > Ceiling say 'OVER THE LIMIT'; otherwise ACCT-BAL = ACCT-BAL + WS-AMOUNT; write BANK.ACCTS";
    assert_eq!(rows(&rules, &["lines", "when", "then"]), [expected]);
}

#[test]
fn code_is_dead_only_if_no_unknown_call_could_reach_it() {
    let bank = bank();
    let assessment = bank.json(&["assess", "--json"]);
    assert_eq!(
        rows(&assessment["dead"], &["kind", "name"]),
        ["program RETIRED", "paragraph PAYPOST.OLD-POSTING"]
    );
    assert_eq!(assessment["missing"][0], "AUDITOR");

    bank.write("NOTIFY.cbl", NOTIFY.replace("GOBACK", "CALL LK-KIND GOBACK"));
    let assessment = bank.json(&["assess", "--json"]);
    assert_eq!(rows(&assessment["dead"], &["name"]), ["PAYPOST.OLD-POSTING"]);
    assert!(rows(&assessment["perhaps_dead"], &["name", "reason"])[0].contains("NOTIFY.cbl:10 is not known"));
}

/// A program in free format with a file `OWN` of this record, assigned to `data_set`.
fn with_file(name: &str, data_set: &str, record: &str, code: &str) -> String {
    format!(
        ">>SOURCE FREE\nidentification division.\nprogram-id. {name}.\nenvironment division.\n\
         input-output section.\nfile-control.\nselect own assign to \"{data_set}\".\ndata division.\n\
         file section.\nfd own.\n01 own-rec.\n05 {record} pic x(7).\n05 filler pic x(9).\n\
         working-storage section.\n01 wanted pic 9.\nprocedure division.\n{code}\n"
    )
}

#[test]
fn a_trace_follows_jumps_and_keeps_each_paragraph_that_calls_out() {
    let handler = "all-of-it section.\nchoose.\nopen i-o own.\ngo to fetch store depending on wanted.\ngoback.\n\
                   fetch.\nread own.\ngoback.\nstore.\nwrite own-rec.\ngoback.";
    let caller = "main.\nperform get-one.\nperform put-one.\ngoback.\n\
                  get-one.\nperform call-it.\nput-one.\nperform call-it.\ncall-it.\ncall 'HANDLER'.";
    let system = Sandbox::new(&[
        ("handler.cbl", &with_file("HANDLER", "ledger.dat", "ledger-key", handler)),
        ("caller.cbl", &with_file("CALLER", "other.dat", "other-key", caller)),
    ]);
    let steps = rows(&system.json(&["trace", "caller", "--json"])["steps"], &["name", "detail"]);
    let expected =
        "CALLER, MAIN, GET-ONE, CALL-IT, HANDLER, FETCH, LEDGER.DAT read, STORE, LEDGER.DAT write, PUT-ONE";
    assert_eq!(steps.join(", "), expected);
}

#[test]
fn programs_that_share_a_scratch_file_share_no_values() {
    let scratch = "open output own.\nwrite own-rec.\nclose own.\nopen input own.\nread own.\ngoback.";
    let system = Sandbox::new(&[
        ("sales.cbl", &with_file("SALES", "work.tmp", "customer-key", scratch)),
        ("buying.cbl", &with_file("BUYING", "work.tmp", "supplier-key", scratch)),
    ]);
    let fields = rows(&system.json(&["impact", "customer-key", "--json"])["fields"], &["name"]);
    assert_eq!(fields, ["CUSTOMER-KEY"]);
    let listing = with_file("LISTING", "work.tmp", "listed-key", "open input own.\nread own.\ngoback.");
    system.write("listing.cbl", &listing);
    let fields = rows(&system.json(&["impact", "customer-key", "--json"])["fields"], &["name"]);
    assert_eq!(fields[..2], ["CUSTOMER-KEY", "LISTED-KEY"]);
}

#[test]
fn a_missing_end_of_range_or_a_copybook_named_like_a_program_makes_no_paragraph_dead() {
    let code = "main.\nperform start-up.\nperform work thru work-exit.\ngoback.\n\
                start-up.\nread own.\nwork.\nread own.";
    let user = with_file("READER", "a.dat", "a-key", code).replace("01 wanted", "copy stats.\n01 wanted");
    let system = Sandbox::new(&[
        ("READER.jcl", "//RUN JOB\n//A EXEC PGM=READER\n//B EXEC PGM=STATS\n"),
        ("reader.cbl", &user),
        (
            "stats.cbl",
            &with_file("STATS", "b.dat", "b-key", "main.\nperform start-up.\ngoback.\nstart-up.\nread own."),
        ),
    ]);
    assert_eq!(rows(&system.json(&["assess", "--json"])["dead"], &["name"]), [""; 0]);
}

#[test]
fn a_calculation_that_one_decision_leads_to_is_one_rule_with_it() {
    let code = "main.\nread own.\nif a-key = 'LATE' perform charge end-if.\ngoback.\n\
                charge.\ncompute wanted = wanted * 2.\ndisplay wanted.\ncompute wanted = wanted / 3.";
    let system = Sandbox::new(&[("fees.cbl", &with_file("FEES", "a.dat", "a-key", code))]);
    let rules = rows(&system.json(&["business-rules", "--json"]), &["code"]);
    assert_eq!(rules, ["when A-KEY = 'LATE', then run CHARGE; WANTED = WANTED * 2; WANTED = WANTED / 3"]);
}
