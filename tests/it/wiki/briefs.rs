//! The site that needs no model.

use super::*;

/// A job that runs a program, which reads accounts, refuses some, and calls a program of another module.
pub fn bank() -> Sandbox {
    let fixed = |lines: &str| lines.lines().map(|line| format!("       {line}\n")).collect::<String>();
    let slots: Vec<_> = (1..=250).map(|slot| format!("    05 HIST-SLOT-{slot} PIC X.")).collect();
    let history = format!("01 HISTORY-RECORD.\n{}", slots.join("\n"));
    let account = "01 ACCOUNT-RECORD.\n    05 ACCT-BALANCE PIC 9(11).\n    05 ACCT-CREDIT-LIMIT PIC 9(10).";
    let posting = "IDENTIFICATION DIVISION.
PROGRAM-ID. POSTING.
ENVIRONMENT DIVISION.
INPUT-OUTPUT SECTION.
FILE-CONTROL.
    SELECT ACCOUNTS ASSIGN TO ACCTS.
DATA DIVISION.
FILE SECTION.
FD ACCOUNTS.
COPY ACCOUNT.
WORKING-STORAGE SECTION.
01 WS-ACCT-CREDIT-LIMIT PIC 9(10).
01 WS-MESSAGE PIC X(40).
COPY HISTORY.
PROCEDURE DIVISION.
    OPEN I-O ACCOUNTS.
    READ ACCOUNTS.
    IF ACCT-BALANCE > ACCT-CREDIT-LIMIT
        MOVE 'Over the limit | <b>' TO WS-MESSAGE
    END-IF.
    REWRITE ACCOUNT-RECORD.
    CALL 'LETTERS'.
    GOBACK.";
    let letters = "IDENTIFICATION DIVISION.\nPROGRAM-ID. LETTERS.\nPROCEDURE DIVISION.\n    \
                   DISPLAY 'Dear Zanzibar'.\n    CALL 'POSTBOX'.\n    GOBACK.";
    let job = "//NIGHTLY JOB\n//STEP1 EXEC PGM=POSTING\n\
               //ACCTS DD DSN=BANK.PROD.CUSTDATA.VSAM.KSDS,DISP=SHR\n\
               //STEP2 EXEC PGM=IEBGENER\n//SYSUT1 DD DSN=BANK.PROD.X1.PS,DISP=SHR\n\
               //SYSUT2 DD DSN=BANK.PROD.CUSTDATA.BACKUP,DISP=(NEW,CATLG)\n";
    let bank = Sandbox::new(&[
        ("a/POSTING.cbl", fixed(posting).as_str()),
        ("a/LETTERS.cbl", fixed(letters).as_str()),
        ("b/ACCOUNT.cpy", fixed(account).as_str()),
        ("b/HISTORY.cpy", fixed(&history).as_str()),
        ("c/NIGHTLY.jcl", job),
    ]);
    let tree = json!({"Posting": {"match": ["POSTING", "b/*", "c/*"]}, "Letters": {"match": ["LETTERS"]}});
    bank.write("../tree.json", tree.to_string());
    let terms = [
        ("ACCOUNT-RECORD", "Customer account"),
        ("ACCT-BALANCE", "Balance"),
        ("ACCT-CREDIT-LIMIT", "Credit limit"),
        ("WS-ACCT-CREDIT-LIMIT", "Credit limit in hand"),
        ("BANK.PROD.X1.PS", "Exchange rates"),
    ];
    let entries = terms.map(|(identifier, name)| {
        let category = if identifier.contains("ACCT-") { "field" } else { "entity" };
        let entry =
            json!({"identifier": identifier, "business_name": name, "category": category, "status": "edited"});
        (identifier.to_owned(), entry)
    });
    bank.write("../glossary.json", json!({"entries": serde_json::Map::from_iter(entries)}).to_string());
    bank
}

fn without_model(bank: &Sandbox, flags: &[&str]) -> Ran {
    bank.run(&curated(&[&["generate"], flags].concat()))
}

#[track_caller]
fn assert_holds(bank: &Sandbox, file: &str, parts: &[&str]) {
    let page = bank.read(&format!("docs/{file}"));
    for part in parts {
        assert!(page.contains(part), "no {part} in {page}");
    }
}

#[test]
fn with_no_model_the_site_has_briefs_traces_rules_and_the_dictionary() {
    let bank = bank();
    assert_ran(&without_model(&bank, &[]), 0, "CODEBRIEF_MODEL");
    assert_holds(
        &bank,
        "briefs/overview.md",
        &["[Posting](../briefs/Posting.md)", "[1 business rule](../rules/"],
    );
    let brief = [
        "| [batch job NIGHTLY](../traces/Posting.md#batch-job-nightly) | `NIGHTLY` |",
        "| BANK.PROD.X1.PS | Exchange rates | `NIGHTLY.jcl:5` |  |",
        "| [Letters](../briefs/Letters.md) | `POSTING.cbl:22` |",
    ];
    assert_holds(&bank, "briefs/Posting.md", &brief);
    let trace =
        ["## batch job NIGHTLY\n", "- program **LETTERS** `POSTING.cbl:22`", "- update **Customer account**"];
    assert_holds(&bank, "traces/Posting.md", &trace);
    let rule = ["| Balance \\> Credit limit |", "Over the limit \\| \\<b\\>", "| `POSTING.cbl:18-20` |"];
    assert_holds(&bank, "rules/Posting.md", &rule);
    assert_holds(&bank, "llms.txt", &["- [Posting](briefs/Posting.md)"]);
    assert_holds(&bank, "data-dictionary.md", &["| ACCT-CREDIT-LIMIT | Credit limit |"]);
    assert_holds(&bank, "data-access.md", &["| BANK.PROD.CUSTDATA.BACKUP | Customer data backup |"]);
    assert_holds(&bank, "data-access.md", &["| BANK.PROD.CUSTDATA.VSAM.KSDS | Customer account |"]);
    assert!(!bank.path("docs/rules/Letters.md").exists() && !bank.path("docs/overview.md").exists());

    let before = ["index.html", "metadata.json"].map(|file| bank.read(&format!("docs/{file}")));
    assert_ran(&without_model(&bank, &[]), 0, "Wrote 0 pages");
    assert_eq!(["index.html", "metadata.json"].map(|file| bank.read(&format!("docs/{file}"))), before);
}

/// Each arrow of a page's diagrams, by the labels of its ends.
fn arrows(page: &str) -> Vec<String> {
    let (mut labels, mut arrows) = (std::collections::HashMap::new(), Vec::new());
    for line in page.lines().filter_map(|line| line.strip_prefix("  n")) {
        let number = line.split(|c: char| !c.is_ascii_digit()).next().unwrap();
        match (line.split('"').nth(1), line.split(' ').collect::<Vec<_>>().as_slice()) {
            (Some(label), _) => drop(labels.insert(number, label)),
            (None, [from, arrow, to]) => {
                arrows.push(format!("{} {arrow} {}", labels[from], labels[&to[1..]]))
            }
            _ => panic!("{line}"),
        }
    }
    arrows
}

#[test]
fn the_module_data_and_flow_diagrams_follow_the_facts() {
    let bank = bank();
    without_model(&bank, &[]);
    let brief = arrows(&bank.read("docs/briefs/Posting.md"));
    for arrow in ["NIGHTLY --> POSTING", "POSTING --> Letters", "NIGHTLY -.-> Exchange rates"] {
        assert!(brief.contains(&arrow.to_owned()), "no {arrow} in {brief:?}");
    }
    let flow = arrows(&bank.read("docs/traces/Posting.md"));
    assert_eq!(
        flow[..4],
        ["NIGHTLY --> STEP1", "STEP1 --> POSTING", "POSTING --> Customer account", "NIGHTLY --> STEP2"]
    );
    assert!(!bank.read("docs/index.html").contains("class=\"undrawn\""));
}

#[test]
fn a_run_with_no_model_keeps_the_pages_that_were_paid_for() {
    let shop = shop();
    generate(&shop, &ModelServer::start(page), &[]);
    let before = shop.read("docs/Users.md");
    assert_ran(&without_model(&shop, &[]), 0, "5 already current");
    shop.write("User.java", "class User { String usrNm; int usrAge; }");
    assert_ran(&without_model(&shop, &["--no-model"]), 1, "2 still to write");
    assert_eq!(shop.read("docs/Users.md"), before);
    assert_holds(&shop, "index.html", &["id=\"Users.md\"", "id=\"briefs/Users.md\""]);
}

#[test]
fn half_a_model_is_an_error_and_no_model_calls_none() {
    let (shop, server) = (shop(), ModelServer::start(page));
    assert_ran(&without_model(&shop, &["--base-url", &server.url]), 2, "no model is set");
    assert_ran(&generate(&shop, &server, &["--no-model"]), 0, "Wrote");
    assert!(server.requests().is_empty());
}

#[test]
fn the_brief_of_a_module_that_is_gone_is_removed() {
    let shop = shop();
    without_model(&shop, &[]);
    shop.write("../tree.json", json!({"Orders": {"components": [ORDER, LINE]}}).to_string());
    without_model(&shop, &[]);
    assert!(!shop.path("docs/briefs/Users.md").exists());
    assert_holds(&shop, "briefs/overview.md", &["leave out 2 components that no module holds"]);
}

#[test]
fn the_source_is_masked_and_can_be_left_out() {
    let bank = bank();
    let site = |flags: &[&str]| {
        assert_ran(&without_model(&bank, flags), 0, "Wrote");
        bank.read("docs/index.html")
    };
    assert!(site(&[]).contains("Dear Zanzibar"));
    let masked = site(&["--mask", "Zanzibar"]);
    assert!(masked.contains("Dear ********") && !masked.contains("Zanzibar"));
    let bare = site(&["--no-source"]);
    assert!(bare.contains("<code>POSTING.cbl:22</code>"));
    assert!(!bare.contains("Dear") && !bare.contains("href=\"#source"));
}

#[test]
fn code_out_of_scope_is_in_no_trace_and_no_listing() {
    let bank = bank();
    bank.stdout(&curated(&["save"]));
    let settings = ".codebrief/default/session.toml";
    bank.write(settings, bank.read(settings) + "\n[out_of_scope]\n\"a/LETTERS.cbl::LETTERS\" = \"dead\"\n");
    assert_ran(&bank.run(&["generate"]), 0, "Wrote");
    assert_holds(&bank, "traces/Posting.md", &["program **LETTERS**", "out of scope are left out"]);
    let site = bank.read("docs/index.html");
    assert!(!site.contains("Zanzibar") && !site.contains("POSTBOX"));
}
