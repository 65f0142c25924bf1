//! Reviewing terms.

use super::{open, shop, term};
use crate::concepts::bank;

#[test]
fn an_edit_changes_only_the_prompts_in_which_the_term_occurs() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal.press("2").find("skuCd").press("e ctrl-u").type_text("Article code").press("tab");
    terminal.type_text("\x1b[200~code that identifies\r\nan article\x1b[201~").press("tab left enter");
    terminal
        .see("1 of 3 prompts changed")
        .see("Prompt · Stock · diff")
        .see("skuCd -> Article code")
        .save_and_quit();
    let saved = term(&sandbox, "skuCd");
    assert_eq!(
        [&saved["status"], &saved["category"], &saved["definition"]],
        ["edited", "operation", "code that identifies\nan article"]
    );
    open(&sandbox, &[]).press("2 g").see("✓ 1.0 Article code").see("none changed");
}

#[test]
fn marked_terms_are_settled_together_and_a_rejected_one_comes_back() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal.press("2 o").see("Sorted by confidence").press("space space x").see("Rejected 2 concepts");
    terminal.press("f").answer("rejected").see("2 rejected").find("dueAmt").press("a").see("Accepted dueAmt");
    terminal
        .press("f")
        .answer("unreviewed")
        .press("* a")
        .see("Accepted ordQty")
        .see("100% of uses reviewed")
        .save_and_quit();
    let glossary = sandbox.json(&["glossary"]);
    assert_eq!(
        (glossary["rejected"].as_object().unwrap().len(), &glossary["entries"]["dueAmt"]["status"]),
        (2, &"accepted".into())
    );
}

#[test]
fn a_new_term_enters_the_prompt() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal
        .press("2 n")
        .type_text("binNo")
        .press("enter")
        .see("needs a business name")
        .press("tab")
        .answer("Bin number");
    terminal.see("binNo -> Bin number").press("u").see("none changed");
}

#[test]
fn one_concept_is_settled_once_and_one_name_splits_into_senses() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal.press("2").find("custNo").press("e").answer("Client number").see("and 1 other spelling");
    terminal
        .find("dueAmt")
        .press("S")
        .answer("Item")
        .answer("Amount owed to the supplier")
        .see("Edited Item.dueAmt")
        .save_and_quit();
    assert_eq!(term(&sandbox, "CUST_NO")["business_name"], "Client number");
    let has_sense =
        |module| sandbox.stdout(&["prompt", "--module", module]).contains("-> Amount owed to the supplier");
    assert!(has_sense("Stock"));
}

#[test]
fn a_corrected_abbreviation_renames_every_unreviewed_term() {
    let sandbox = shop();
    sandbox.write("team.txt", "qty = volume\n");
    let mut terminal = open(&sandbox, &[]);
    terminal.press("2 A").answer("cust").answer("custodian").see("custNo -> Custodian number");
    terminal.run("import-abbreviations").answer("team.txt").see("Imported 1 abbreviation").save_and_quit();
    assert_eq!(
        [&term(&sandbox, "CUST_NO")["business_name"], &term(&sandbox, "ordQty")["business_name"]],
        ["Custodian number", "Order volume"]
    );
}

#[test]
fn a_definition_is_linted_as_it_is_typed_and_findings_can_be_listed() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal.press("2").find("dueAmt").press("e tab").type_text("sum that must be paid");
    let screen = terminal.frame("must be paid");
    let underlined = (0..45).flat_map(|row| (0..160).map(move |column| (row, column)));
    let underlined =
        underlined.filter_map(|(row, column)| screen.cell(row, column).filter(|cell| cell.underline()));
    assert_eq!(underlined.map(|cell| cell.contents()).collect::<String>(), "must");
    terminal.see("ARAI-06").see("Good:").press("enter f").answer("findings").see("1 with findings");
}

#[test]
fn a_term_shows_its_prompt_its_source_and_the_diff_of_its_context() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal.press("2").find("ordQty").see("Term prompt · ordQty").see("richness");
    terminal
        .press("C")
        .answer("Harbour shop; Wholesale")
        .see("Term prompt · ordQty · diff")
        .see("Harbour shop");
    terminal.press("t t").see("Declared in Order");
}

#[test]
fn a_concept_opens_into_spellings_that_can_be_split_off_and_joined_again() {
    let bank = bank();
    let mut terminal = open(&bank, &[]);
    terminal
        .press("2 g")
        .find("ZXQL")
        .see("Stored in ACCOUNT-RECORD")
        .press("right")
        .see("WS-NEW-CREDIT-LIMIT  new");
    terminal.press("e").answer("Overdraft").see("Edited ACCT-CREDIT-LIMIT and 2 other spellings");
    terminal.press("S").answer("ZXQL").answer("Quota").see("Made ZXQL a concept of its own");
    terminal.find("accountId").press("S").answer("accountId").answer("Holder").see("Made accountId");
    terminal.press("J").answer("Quota").see("Joined accountId with Quota").save_and_quit();
    let state = |identifier| {
        let entry = term(&bank, identifier);
        ["business_name", "concept", "status"].map(|key| entry[key].as_str().unwrap().to_owned()).join(" | ")
    };
    assert_eq!(
        ["WS-NEW-CREDIT-LIMIT", "ZXQL", "accountId", "WS-ACCT-ID"].map(state),
        [
            "Overdraft (new) | ACCT-CREDIT-LIMIT | edited",
            "Quota | ZXQL | edited",
            "Quota | ZXQL | edited",
            "Account ID | ACCT-ID | proposed"
        ]
    );
}

#[test]
fn a_fact_of_a_concept_leads_to_its_line_and_back() {
    let bank = bank();
    let mut terminal = open(&bank, &[]);
    terminal.press("2 g").find("ZXQL").see("Set in XQ100").press("i").see("ACCTREC.cpy:4").see("to its line");
    terminal
        .answer("Set in")
        .see("Source · XQ100.cbl:22")
        .type_text("\x7f")
        .see("Term prompt · ACCT-CREDIT-LIMIT");
    terminal.press("3 enter").see("follow a fact to its line").see("MOVE 0 TO ACCT-CREDIT-LIMIT");
}

#[test]
fn progress_moves_with_a_review_and_back_with_its_undo() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal.press("2 g").see("0/4 reviewed").see(" 0% of uses reviewed");
    terminal.find("ordQty").press("a").see("1/4 reviewed").see("16.6% of uses reviewed");
    terminal.press("u").see("0/4 reviewed");
}
