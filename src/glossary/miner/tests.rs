//! The miner on small programs.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Miner, MiningOptions, comments};
use crate::base::sign_off::SignOff;
use crate::fixtures::analysed;
use crate::glossary::{Band, Glossary, Status};
use crate::projection::CodeProvenance;

fn miner(files: &[(&str, &str)]) -> Miner {
    Miner::new(analysed(files), &MiningOptions::default())
}

fn without_code() -> Miner {
    Miner::new(Arc::default(), &MiningOptions::default())
}

fn java(body: &str) -> Miner {
    miner(&[("Deal.java", &format!("class Deal {{\n{body}\n}}"))])
}

/// A fixed-format program with these lines of working storage and of procedure.
fn cobol(data: &str, procedure: &str) -> String {
    let text = format!(
        "IDENTIFICATION DIVISION.\nPROGRAM-ID. PAY100.\nDATA DIVISION.\nWORKING-STORAGE SECTION.\n{data}\n\
         PROCEDURE DIVISION.\n{procedure}\n    GOBACK."
    );
    text.lines().map(|line| format!("       {line}\n")).collect()
}

fn name(miner: &Miner, identifier: &str) -> String {
    miner.read(identifier).business_name
}

fn identifiers(glossary: &Glossary) -> Vec<&str> {
    glossary.entries().map(|entry| entry.identifier.as_str()).collect()
}

#[test]
fn the_dictionaries_read_names_with_no_code() {
    let miner = without_code();
    for (identifier, expected) in [
        ("ACCT-CURR-BAL", "Account current balance"),
        ("WS-CUST-ID", "Customer ID"),
        ("DATEOFBIRTH", "Date of birth"),
        ("custaddr", "Customer address"),
        ("m_pszErrMsgs", "Error messages"),
        ("parseHtmlUrls", "Parse HTML URLs"),
        ("LOAN-INT-RATE", "Loan interest rate"),
        ("TRAN-CURR-CD", "Transaction currency code"),
        ("CLM-NO", "Claim number"),
        ("NO-MORE-DATA", "No more data"),
        ("2100-CALC-PREM", "Calculate premium"),
        ("md5Digest", "MD5 digest"),
        ("SUBPGM-2ND-FIREPERIL", "Subprogram 2nd fire peril"),
        ("reallocCols", "Reallocate columns"),
        ("PREM-CALC", "Premium calculation"),
        ("swappableSubmenu", "Swappable submenu"),
        ("rethrowInvoker", "Rethrow invoker"),
        ("concatMutex", "Concatenate mutex"),
    ] {
        assert_eq!(name(&miner, identifier), expected);
    }
}

#[test]
fn an_unexplained_fragment_is_never_green() {
    let miner = java("/** The zqx balance of the account. */ int acctZqxBal; int acctBal; int acctQBal;");
    assert_eq!(name(&miner, "acctZqxBal"), "Account ZQX balance");
    let bands = ["acctZqxBal", "acctQBal", "acctBal"].map(|name| miner.read(name).confidence.band());
    assert_eq!(bands, [Band::Red, Band::Yellow, Band::Green]);
}

#[test]
fn a_sense_that_the_code_spells_out_beats_the_usual_one() {
    let data =
        "01 WS-CALC-INT PIC 9.\n01 INTEREST-DUE PIC 9.\n01 INTEREST-PAID PIC 9.\n01 INTEREST-DAYS PIC 9.";
    assert_eq!(name(&miner(&[("PAY100.cbl", &cobol(data, ""))]), "WS-CALC-INT"), "Calculate interest");
    assert_eq!(name(&without_code(), "WS-CALC-INT"), "Calculate integer");
}

#[test]
fn a_long_description_gives_its_first_clause_as_a_name() {
    for (description, gist) in [
        ("This is a fee calculator.", "fee calculator"),
        ("Shop - Delete user", "Delete user"),
        ("Bill payment - Pay the balance in full", "Bill payment"),
        ("Take a payment at the counter and queue it for the night", "Take a payment"),
    ] {
        assert_eq!(comments::gist(description, 8).as_deref(), Some(gist));
    }
}

#[test]
fn a_heading_names_a_program_unless_it_was_pasted_and_does_not_fit() {
    let program = |id: &str, heading: &str| {
        let text = format!("      * {heading}\n{}", cobol("", "").replace("PAY100", id));
        (format!("{id}.cbl"), text)
    };
    let files = [
        program("XQIC01", "Inquire Customer"),
        program("XQICDB", "Inquire Customer"),
        program("XQZZ01", "Inquire Customer"),
        program("XQZZ02", "POST THE DAY'S FEES TO A LEDGER"),
    ];
    let miner = miner(&files.each_ref().map(|(path, text)| (path.as_str(), text.as_str())));
    assert_eq!(
        ["XQICDB", "XQZZ01", "XQZZ02"].map(|id| name(&miner, id)),
        ["Inquire customer", "XQZZ01", "Post day's fees to ledger"]
    );
}

#[test]
fn explaining_a_screens_prefix_does_not_cost_a_field_its_label() {
    let map = "QZ      DFHMSD TYPE=MAP\nQZ1     DFHMDI SIZE=(24,80)\n        DFHMDF POS=(4,1),LENGTH=9,INITIAL='Fund name'\n\
               QZX2FNM DFHMDF POS=(4,12),LENGTH=9\n";
    let abbreviations = [("qzx".to_owned(), "policy screen".to_owned())].into();
    let miner = Miner::new(analysed(&[("QZ.bms", map)]), &MiningOptions { abbreviations, provenance: None });
    assert_eq!([name(&miner, "QZX2FNM"), name(&miner, "QZX-TITLE")], ["Fund name", "Policy screen title"]);
}

#[test]
fn the_code_beats_the_dictionaries() {
    assert_eq!(name(&without_code(), "ctr"), "Counter");
    assert_eq!(name(&java("Contract ctr;"), "ctr"), "Contract");
    assert_eq!(
        name(&java("/** Net book value, less what was written off. */ int nbvAmt;"), "nbvAmt"),
        "Net book value amount"
    );
    assert_eq!(name(&java("void rnwPol() {}"), "rnwPol"), "Renew policy");
    assert_eq!(name(&java("/** The pollution level. */ int polLvl;"), "polLvl"), "Pollution level");
    assert_eq!(name(&java("void run(HarbourMaster hm) {}"), "hm"), "Harbour master");
    assert_eq!(name(&java("@Column(name = \"BERTH_FEE\") int brthFee;"), "brthFee"), "Berth fee");
}

#[test]
fn what_one_name_spells_out_holds_for_the_others() {
    let miner = java("int vslWeight; int vesselWeight; int vslOwner;");
    assert_eq!(name(&miner, "vslOwner"), "Vessel owner");
    assert!(miner.evidence("vslOwner").iter().any(|evidence| evidence.text.contains("vesselWeight")));
}

#[test]
fn a_move_spells_out_and_a_record_prefix_is_dropped() {
    let data = "01 IN-REC.\n    05 XQ-VSL-TON PIC 9.\n    05 XQ-DUE-DT PIC 9.\n    05 XQ-AMT PIC 9.\n\
                01 WS-VESSEL-TON PIC 9.";
    let miner = miner(&[("PAY100.cbl", &cobol(data, "    MOVE XQ-VSL-TON TO WS-VESSEL-TON"))]);
    assert_eq!(["XQ-VSL-TON", "XQ-DUE-DT"].map(|field| name(&miner, field)), ["Vessel ton", "Due date"]);
}

#[test]
fn a_paragraphs_number_is_dropped_and_a_standards_is_kept() {
    let miner = without_code();
    for paragraph in ["A125-READ-FILE", "1255_READ_FILE", "A100_READ_FILE"] {
        assert_eq!(name(&miner, paragraph), "Read file", "{paragraph}");
    }
    for (identifier, number) in [("X509_CERT", "509"), ("H264_FRAME", "264"), ("V128_WORD", "128")] {
        assert!(name(&miner, identifier).contains(number), "{identifier}");
    }
}

#[test]
fn only_a_real_comment_is_a_definition() {
    let miner = java(
        "/** What the buyer still owes. */ int owedAmt;\n/** The order total. */ int orderTotal;\n\
         // private int oldFee;\nint newFee;\n/** @version 1.2 */ int taxRate;\nint shipFee;",
    );
    assert_eq!(miner.propose("owedAmt").definition, "What the buyer still owes.");
    for identifier in ["orderTotal", "newFee", "taxRate", "shipFee"] {
        assert_eq!(miner.propose(identifier).definition, "", "{identifier}");
    }
}

#[test]
fn a_pasted_or_unrelated_comment_lowers_confidence() {
    let sureness = |body: &str| java(body).read("acctBal").confidence;
    let plain = sureness("int acctBal;");
    assert!(sureness("/** The balance after posting. */ int acctBal;") > plain);
    assert!(sureness("/** The customer's phone. */ int acctBal;") < plain);
    let pasted = "/** The balance after posting. */ int acctBal;\n/** The balance after posting. */ int fee;";
    assert!(sureness(pasted) < plain);
    assert_eq!(java(pasted).propose("fee").definition, "");
}

#[test]
fn the_glossary_holds_the_business_and_not_the_plumbing() {
    let miner = miner(&[
        (
            "Policy.java",
            "@Entity class Policy { int premium; int getPremium() { return premium; } void renew() {} }",
        ),
        (
            "Job.java",
            "class Job { Logger log; int i, tmp, renewalCount; public String toString() { return \"\"; } }",
        ),
        ("src/test/java/PolicyTest.java", "class PolicyTest { @Test void renewsPolicy() {} }"),
    ]);
    let glossary = miner.glossary();
    let mut terms = identifiers(&glossary);
    assert_eq!(terms[0], "Policy");
    terms.sort_unstable();
    assert_eq!(terms, ["Job", "Policy", "premium", "renew", "renewalCount"]);
    assert!(miner.impact("premium") > miner.impact("renewalCount"));
}

#[test]
fn a_projection_drops_its_prefixes_and_sinks_its_runtime() {
    let provenance = CodeProvenance {
        naming_conventions: [("PRFM_*".to_owned(), "a subroutine".to_owned())].into_iter().collect(),
        runtime_library_packages: vec!["com.rt".to_owned()],
        ..CodeProvenance::default()
    };
    let files =
        [("com/rt/Invoice.java", "class Invoice {}"), ("Pay.java", "class Pay { void PRFM_CALC_TAX() {} }")];
    let miner =
        Miner::new(analysed(&files), &MiningOptions { provenance: Some(provenance), ..Default::default() });
    assert_eq!(name(&miner, "PRFM_CALC_TAX"), "Calculate tax");
    assert_eq!(identifiers(&miner.glossary()).last(), Some(&"Invoice"));
}

#[test]
fn a_name_with_two_owners_has_two_senses() {
    let miner = miner(&[
        ("Order.java", "class Order { /** What was paid. */ int price; }"),
        ("Quote.java", "class Quote { /** What is asked. */ int price; }"),
    ]);
    assert_eq!(miner.senses("price"), ["Order.price", "Quote.price"]);
    let sense = miner.propose("Quote.price");
    assert_eq!((sense.business_name.as_str(), sense.definition.as_str()), ("Quote price", "What is asked."));
}

#[test]
fn correcting_an_abbreviation_renames_its_unreviewed_terms() {
    let analysis =
        analysed(&[("Deal.java", "class Deal { int polNo; int polStart; int polEnd; int feeAmt; }")]);
    let before = Miner::new(analysis.clone(), &MiningOptions::default());
    let mut glossary = before.glossary();
    let commonest = &before.abbreviations(&glossary)[0];
    assert_eq!((commonest.short.as_str(), commonest.terms.len()), ("pol", 3));
    glossary.accept("polEnd", &SignOff::now("tester"));

    let options = MiningOptions { abbreviations: [("pol".into(), "poll".into())].into(), provenance: None };
    let after = Miner::new(analysis, &options);
    assert_eq!(after.rename_with(&mut glossary, &["POL".to_owned()]), 2);
    let entry = |name| glossary.get(name).map(|entry| (entry.business_name.as_str(), entry.status));
    assert_eq!(entry("polNo"), Some(("Poll number", Status::Proposed)));
    assert_eq!(entry("polEnd"), Some(("Policy end", Status::Accepted)));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_reads_and_its_words_keep_every_letter(text in "[a-zA-Z0-9éİß名_. :-]{0,24}") {
        let kept: String = text.chars().filter(|c| c.is_alphanumeric()).collect();
        prop_assert_eq!(without_code().read(&text).words.concat(), kept);
    }

    #[test]
    fn any_comment_can_be_summarised(doc in "[a-cé<>{}@`:. \n*=-]{0,60}") {
        prop_assert!(comments::summary(&doc).is_none_or(|summary| !summary.contains('\n')));
    }
}
