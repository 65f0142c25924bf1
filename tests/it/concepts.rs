//! Concepts: which names are joined, which are left out, and what they are called.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn cobol(text: &str) -> String {
    let indent = |line: &str| if line.starts_with('*') { 6 } else { 7 };
    text.lines().map(str::trim).map(|line| format!("{}{line}\n", " ".repeat(indent(line)))).collect()
}

const RECORD: &str = "01 ACCOUNT-RECORD.
    05 ACCT-ID PIC 9(11).
    * The most that the holder may owe.
    05 ACCT-CREDIT-LIMIT PIC S9(9)V99.
    05 ACCT-CASH-FEE PIC S9(9)V99.
    05 ACCT-ADDR-LINE-1 PIC X(30).
    05 ACCT-ADDR-LINE-2 PIC X(30).
    05 ACCT-STATUS PIC X.
    88 ACCT-FRZN VALUE 'F'.";

const PROGRAM: &str = "IDENTIFICATION DIVISION.
    * Raises the limits of good payers.
    PROGRAM-ID. XQ100.
    DATA DIVISION.
    WORKING-STORAGE SECTION.
    COPY ACCTREC.
    01 WS-ACCT-ID PIC 9(11).
    * Kept only for the audit line.
    01 WS-NEW-CREDIT-LIMIT PIC S9(9)V99.
    01 ZXQL PIC S9(9)V99.
    01 QQTMP PIC S9(9)V99.
    01 WS-REC-COUNT PIC 9(4).
    01 WS-MSG-001 PIC X(20) VALUE 'Account not found'.
    PROCEDURE DIVISION.
    1000-RAISE-LIMIT.
    MOVE ACCT-ID TO WS-ACCT-ID
    MOVE ACCT-CREDIT-LIMIT TO WS-NEW-CREDIT-LIMIT
    MOVE ACCT-CREDIT-LIMIT TO ZXQL
    MOVE ACCT-CREDIT-LIMIT TO QQTMP
    MOVE QQTMP TO ACCT-CASH-FEE
    IF ACCT-FRZN
    MOVE 0 TO ACCT-CREDIT-LIMIT
    END-IF
    ADD 1 TO WS-REC-COUNT.
    9999-GOBACK.
    GOBACK.";

pub fn bank() -> Sandbox {
    Sandbox::new(&[
        ("ACCTREC.cpy", &cobol(RECORD)),
        ("XQ100.cbl", &cobol(PROGRAM)),
        ("Holder.java", "class Holder { long accountId; }"),
    ])
}

fn entries(sandbox: &Sandbox) -> Value {
    sandbox.json(&["glossary"])["entries"].take()
}

fn names<const N: usize>(entries: &Value, identifiers: [&str; N]) -> [String; N] {
    identifiers.map(|identifier| entries[identifier]["business_name"].as_str().unwrap_or("-").to_owned())
}

#[test]
fn spellings_join_by_their_words_and_by_their_values() {
    let entries = entries(&bank());
    let concepts = ["WS-ACCT-ID", "accountId", "WS-NEW-CREDIT-LIMIT", "ZXQL", "ACCT-ADDR-LINE-2"]
        .map(|identifier| entries[identifier]["concept"].as_str().unwrap());
    assert_eq!(
        concepts,
        ["ACCT-ID", "ACCT-ID", "ACCT-CREDIT-LIMIT", "ACCT-CREDIT-LIMIT", "ACCT-ADDR-LINE-1"]
    );
    assert_eq!(
        names(&entries, ["WS-NEW-CREDIT-LIMIT", "ZXQL", "ACCT-ADDR-LINE-2", "ACCT-CASH-FEE"]),
        ["Account credit limit (new)", "Account credit limit", "Account address line 2", "Account cash fee"]
    );
    assert_eq!(entries["ZXQL"]["definition"], "The most that the holder may owe.");
    assert_eq!(entries["ACCT-FRZN"]["value_of"], "ACCT-STATUS");
}

#[test]
fn plumbing_and_scratch_fields_stay_out() {
    let plumbing = ["QQTMP", "WS-REC-COUNT", "WS-MSG-001", "9999-GOBACK", "1000-RAISE-LIMIT"];
    assert_eq!(names(&entries(&bank()), plumbing), ["-"; 5]);
    let shop = Sandbox::new(&[(
        "Order.java",
        "class Order { int dueAmt; }\nclass OrderServiceImpl { OrderRepository orderRepository; void saveOrder() {} }",
    )]);
    assert_eq!(entries(&shop).as_object().unwrap().keys().collect::<Vec<_>>(), ["Order", "dueAmt"]);
}

#[test]
fn a_prompt_has_one_line_for_a_concept() {
    let prompts = bank().stdout(&["prompt", "--all"]);
    let line = "  - ACCT-CREDIT-LIMIT -> Account credit limit: The most that the holder may owe. \
                (definition is a guess) (unsure) (also written ZXQL, WS-NEW-CREDIT-LIMIT (new))\n";
    assert!(prompts.contains(line) && prompts.contains("(values: ACCT-FRZN = Account frozen)"), "{prompts}");
    assert!(!prompts.contains("9999-GOBACK ->") && !prompts.contains("ZXQL ->"), "{prompts}");
}

#[test]
fn a_comment_speaks_for_its_own_declaration_only() {
    let shop = Sandbox::new(&[
        ("Cart.java", "class Cart { /** Might already exist if id > 0. */ Buyer customer; }"),
        ("Order.java", "class Order { Buyer customer; }"),
    ]);
    assert_eq!(entries(&shop)["customer"]["definition"], "");
    let bank = bank();
    bank.write(
        "A/XQ100.jcl",
        "//XQ100 JOB (1),CLASS=A\n//* Compile and link the program\n//S1 EXEC PGM=IGYCRCTL\n",
    );
    assert_eq!(entries(&bank)["XQ100"]["definition"], "Raises the limits of good payers.");
}

#[test]
fn a_manual_defines_terms_and_spells_out_abbreviations() {
    let bank = bank();
    bank.write("Fees.java", "class Fees { int zbcRate; }");
    bank.write(
        "README.md",
        "An account cash fee is the price of drawing money at a counter.\n\nThe zero balance charge (ZBC) is monthly.\n\n\
         | Program | Function |\n|---|---|\n| XQ100 | Yearly limit review |\n",
    );
    let entries = entries(&bank);
    assert_eq!(
        entries["ACCT-CASH-FEE"]["definition"],
        "An account cash fee is the price of drawing money at a counter."
    );
    assert_eq!(names(&entries, ["zbcRate", "XQ100"]), ["Zero balance charge rate", "Yearly limit review"]);
    let evidence = bank.stdout(&["explain", "ACCT-CASH-FEE", "--in", ".", "--evidence"]);
    assert!(evidence.contains("at a counter. (README.md:1)"), "{evidence}");
}

#[test]
fn dropped_letters_are_restored_and_words_are_left_alone() {
    let cases = [
        ("SHPMNT-DT", "Shipment date"),
        ("WRHS-NM", "Warehouse name"),
        ("MERCHANT-CATAGORY", "Merchant category"),
        ("availabilities", "Availabilities"),
        ("dunningLevel", "Dunning level"),
        ("CARD-EXP-DATE", "Card expiration date"),
    ];
    let lines =
        Sandbox::new(&[]).json_lines(&[&["explain", "--json"][..], &cases.map(|case| case.0)].concat());
    assert_eq!(lines.iter().map(|line| &line["business_name"]).collect::<Vec<_>>(), cases.map(|case| case.1));
}

#[test]
fn the_systems_subject_chooses_a_sense_and_makes_it_surer() {
    let explain = |fields: &str| {
        let shop = Sandbox::new(&[("Deal.java", &format!("class Deal {{ {fields} }}"))]);
        shop.json_lines(&["explain", "--json", "--in", ".", "invDate", "acctBal"])
    };
    let (stock, bare) =
        (explain("int inventoryDate, inventoryLevel, accountBalance;"), explain("int invoiceDate;"));
    assert_eq!([&stock[0]["business_name"], &bare[0]["business_name"]], ["Inventory date", "Invoice date"]);
    assert!(bare[1]["confidence"].as_f64() < Some(0.8) && stock[1]["confidence"].as_f64() > Some(0.8));
}

fn concept(sandbox: &Sandbox, spelling: &str) -> Value {
    let concepts = sandbox.json(&["concepts", "--json"]);
    let has_it = |concept: &&Value| concept["spellings"].as_array().unwrap().contains(&spelling.into());
    concepts.as_array().unwrap().iter().find(has_it).cloned().unwrap_or_default()
}

#[test]
fn the_list_of_concepts_gives_sources_and_facts() {
    let bank = bank();
    let limit = concept(&bank, "ZXQL");
    assert_eq!([&limit["name"], &limit["status"]], ["Account credit limit", "proposed"]);
    assert_eq!(limit["definition_source"], "ACCTREC.cpy:4");
    assert_eq!(limit["facts"], json!(["Stored in ACCOUNT-RECORD", "Set in XQ100"]));
    let page = bank.stdout(&["concepts", "--format", "md"]);
    assert!(
        page.contains("None yet. Stored in ACCOUNT-RECORD. Tested in XQ100. Values: ACCT-FRZN"),
        "{page}"
    );
    let prompt = bank.stdout(&["prompt", "--term", "account credit limit"]);
    for line in ["Also written: ", "- Set in XQ100", "MOVE ACCT-CREDIT-LIMIT TO ZXQL"] {
        assert!(prompt.contains(line), "{line}: {prompt}");
    }
}

#[test]
fn plumbing_is_listed_on_request() {
    let all = bank().json(&["glossary", "--all"]);
    assert_eq!(names(&all["entries"], ["9999-GOBACK", "ZXQL"]), ["Go back", "Account credit limit"]);
}

#[test]
fn one_row_of_either_sheet_settles_every_spelling() {
    for command in ["concepts", "glossary"] {
        let bank = bank();
        let sheet = bank.stdout(&[command, "--format", "csv"]);
        let sheet = sheet.replacen("Account credit limit,", "Overdraft,", 1).replacen(
            "Account address line",
            "Street",
            1,
        );
        bank.write("../sheet.csv", sheet);
        bank.stdout(&["save", "--merge-glossary", "../sheet.csv"]);
        let reviewed = &bank.json(&["glossary", "--reviewed"])["entries"];
        assert_eq!(
            names(
                reviewed,
                ["ZXQL", "WS-NEW-CREDIT-LIMIT", "ACCT-ADDR-LINE-1", "ACCT-ADDR-LINE-2", "ACCT-ID"]
            ),
            ["Overdraft", "Overdraft (new)", "Street 1", "Street 2", "-"]
        );
        assert_eq!(bank.json(&["concepts", "--reviewed", "--json"]).as_array().unwrap().len(), 2);
    }
}

#[test]
fn a_spelling_that_was_reviewed_otherwise_keeps_its_words() {
    let bank = bank();
    let mut glossary = bank.json(&["glossary"]);
    glossary["entries"]["ZXQL"]["business_name"] = "Quota".into();
    glossary["entries"]["ZXQL"]["status"] = "edited".into();
    bank.write("../terms.json", glossary.to_string());
    bank.stdout(&["save", "--load-glossary", "../terms.json"]);
    bank.write("../sheet.csv", "term,name\nACCT-CREDIT-LIMIT,Overdraft\n");
    bank.stdout(&["save", "--merge-glossary", "../sheet.csv"]);
    assert_eq!(names(&entries(&bank), ["ZXQL", "WS-NEW-CREDIT-LIMIT"]), ["Quota", "Overdraft (new)"]);
}

#[test]
fn a_new_spelling_takes_its_concepts_wording_and_a_rejected_concept_stays_out() {
    let bank = bank();
    bank.write(
        "../sheet.csv",
        "term,name,status\nACCT-CREDIT-LIMIT,Overdraft,\nACCT-ID,Account ID,rejected\n",
    );
    bank.stdout(&["save", "--merge-glossary", "../sheet.csv"]);
    bank.write("Offer.java", "class Offer { long acctCreditLimit; long acctId; }");
    bank.stdout(&["save", "--place-new"]);
    let entries = entries(&bank);
    assert_eq!(names(&entries, ["acctCreditLimit", "acctId", "WS-ACCT-ID"]), ["Overdraft", "-", "-"]);
    assert_eq!(entries["acctCreditLimit"]["status"], "proposed");
}

#[test]
fn definitions_are_drafted_and_linted_once_for_a_concept() {
    let bank = bank();
    let planned = bank.stdout(&["define", "--dry-run"]);
    assert!(
        planned.contains(" ACCT-ID\n") && !planned.contains("WS-ACCT-ID") && !planned.contains("FRZN"),
        "{planned}"
    );
    let findings = bank.run(&["lint"]).stdout;
    assert!(findings.contains("ACCT-CREDIT-LIMIT (") && !findings.contains("ZXQL"), "{findings}");
    assert!(
        findings.contains("(ARAI-06, ")
            && !findings.contains("\n  ARAI")
            && !findings.contains("same definition")
    );
}

#[test]
fn a_comments_letters_do_not_overrule_a_sure_meaning() {
    let record = "* LOAN MASTER: ONE RECORD FOR EACH LOAN
        01 LOAN-REC.
        * INTEREST EARNED BUT NOT YET PAID
        05 ACCR-INT PIC 9(5).
        05 INTEREST-DAYS PIC 9(3).
        05 INTEREST-RATE PIC 9(3).";
    let bank = Sandbox::new(&[("LOANREC.cpy", &cobol(record))]);
    assert_eq!(names(&entries(&bank), ["LOAN-REC", "ACCR-INT"]), ["Loan", "Accrued interest"]);
}

#[test]
fn a_bare_field_is_named_for_the_group_whose_initials_it_has() {
    let record = "01 PARCEL-BATCH.
        05 PB-COUNT PIC 9.
        05 FREIGHT-LINE OCCURS 9.
        10 XFL-WEIGHT PIC 9(5).
        10 XFL-CARRIER PIC X(9).
        10 XFL-DUTY-AMT PIC 9(5).";
    let program = "IDENTIFICATION DIVISION.\nPROGRAM-ID. XQ1.\nDATA DIVISION.\nFILE SECTION.\nFD PARCELS.";
    let shop = Sandbox::new(&[("XQ1.cbl", &cobol(&format!("{program}\n{record}")))]);
    assert_eq!(
        names(&entries(&shop), ["XFL-WEIGHT", "XFL-CARRIER", "XFL-DUTY-AMT"]),
        ["Freight line weight", "Freight line carrier", "Duty amount"]
    );
}

#[test]
fn a_short_form_is_read_as_the_word_that_the_system_writes_beside_its_neighbour() {
    let fields = "01 HA-BERTH-RATE PIC 9.";
    let port = Sandbox::new(&[("FEES.cpy", &cobol(fields))]);
    let read = || {
        let lines = port.json_lines(&["explain", "--json", "--in", ".", "HA-BERTH-RATE"]);
        lines[0]["business_name"].clone()
    };
    assert_eq!(read(), "HA berth rate");
    port.write(
        "README.md",
        "Book a hazardous berth. Each hazardous berth has a fee. Leave the hazardous berth clean.",
    );
    assert_eq!(read(), "Hazardous berth rate");
}

#[test]
fn copies_for_an_update_or_a_sort_found_no_concepts() {
    let bank = bank();
    let program = "IDENTIFICATION DIVISION.
        PROGRAM-ID. XQ2.
        DATA DIVISION.
        FILE SECTION.
        FD CHANGES.
        01 ACCT-UPDATE-RECORD.
        05 ACCT-UPDATE-CASH-FEE PIC S9(9)V99.
        SD SORTING.
        01 SRT-ACCOUNT.
        05 SRT-LEGEND PIC X(9).
        05 ACCT-CASH-FEE PIC S9(9)V99.";
    bank.write("XQ2.cbl", cobol(program));
    assert_eq!(
        names(&entries(&bank), ["ACCT-UPDATE-CASH-FEE", "SRT-LEGEND"]),
        ["Account cash fee (update)", "-"]
    );
    assert_eq!(concept(&bank, "ACCT-CASH-FEE")["facts"][0], "Stored in ACCOUNT-RECORD, ACCT-UPDATE-RECORD");
}

#[test]
fn notes_on_a_layout_or_its_history_define_nothing() {
    let definition = |comment: &str| {
        let record = format!("{comment}\n01 LOAN-REC.\n05 LOAN-ID PIC 9(5).");
        entries(&Sandbox::new(&[("LOANREC.cpy", &cobol(&record))]))["LOAN-REC"]["definition"].take()
    };
    assert_eq!(definition("* Money lent to one borrower."), "Money lent to one borrower.");
    for note in [
        "* Altered layout for use in reporting",
        "* WS definition for the loan file",
        "* Size 9 bytes\n* 06/02/24 Added a flag, with no\n* change of size for other programs.",
    ] {
        assert_eq!(definition(note), "", "{note}");
    }
}

#[test]
fn a_bare_column_is_named_for_its_only_table_and_its_binary_copy_is_a_spelling() {
    let program = "IDENTIFICATION DIVISION.\nPROGRAM-ID. XQ3.\nDATA DIVISION.\nWORKING-STORAGE SECTION.
        01 DB2-TONNAGE-INT PIC S9(9) COMP.
        PROCEDURE DIVISION.
        EXEC SQL UPDATE VESSEL SET TONNAGE = :DB2-TONNAGE-INT END-EXEC.";
    let port = Sandbox::new(&[
        (
            "port.ddl",
            "CREATE TABLE VESSEL (TONNAGE INTEGER, OWNER CHAR(9));\nCREATE TABLE CARGO (OWNER CHAR(9));",
        ),
        ("XQ3.cbl", &cobol(program)),
    ]);
    assert_eq!(
        names(&entries(&port), ["TONNAGE", "DB2-TONNAGE-INT", "OWNER"]),
        ["Vessel tonnage", "Vessel tonnage", "Owner"]
    );
}

#[test]
fn a_columns_two_letters_stand_for_its_whole_table() {
    let port =
        Sandbox::new(&[("port.ddl", "CREATE TABLE VESSEL_GRADE (VE_NAME CHAR(9), VESSEL_NAME CHAR(9));")]);
    assert_eq!(names(&entries(&port), ["VE_NAME", "VESSEL_NAME"]), ["Vessel grade name", "Vessel name"]);
}

#[test]
fn a_field_that_is_also_a_column_is_stored_though_its_record_looks_like_a_report_line() {
    let program = "IDENTIFICATION DIVISION.\nPROGRAM-ID. XQ4.\nDATA DIVISION.\nFILE SECTION.\nFD SETTINGS.
        01 SETTINGS-REC.
        05 BANNER PIC X(9) VALUE 'Welcome'.
        05 SURCHARGE PIC 9(3).";
    let shop =
        Sandbox::new(&[("A.cbl", &cobol(program)), ("z.ddl", "CREATE TABLE FARE (SURCHARGE INTEGER);")]);
    assert_eq!(names(&entries(&shop), ["SURCHARGE"]), ["Fare surcharge"]);
}

#[test]
fn a_class_does_not_define_every_field_with_its_general_word() {
    let shop = Sandbox::new(&[
        ("NameEntity.java", "/** Used as the input of a request. */\nclass NameEntity { }"),
        ("Vendor.java", "@Entity class Vendor { @Column String name; }"),
    ]);
    assert_eq!(entries(&shop)["name"]["definition"], "");
}

#[test]
fn a_programs_own_status_is_not_the_stored_one() {
    let bank = bank();
    let program = "IDENTIFICATION DIVISION.\nPROGRAM-ID. XQ5.\nDATA DIVISION.\nWORKING-STORAGE SECTION.
        01 WS-ACCOUNT-STATUS PIC XX.
        88 WS-ACCOUNT-EOF VALUE '10'.";
    bank.write("XQ5.cbl", cobol(program));
    assert_eq!(concept(&bank, "ACCT-STATUS")["values"], json!(["ACCT-FRZN"]));
}

#[test]
fn a_term_prompt_shows_a_fields_use_through_its_accessors() {
    let shop = Sandbox::new(&[
        ("Fare.java", "class Fare {\n int surcharge;\n public int getSurcharge() { return 0; }\n}"),
        ("Till.java", "class Till {\n void add(Fare fare) {\n  total += fare.getSurcharge();\n }\n}"),
    ]);
    let prompt = shop.stdout(&["prompt", "--term", "surcharge"]);
    assert!(prompt.contains("total += fare.getSurcharge();"), "{prompt}");
}
