//! `check`, and a curation on code that has changed.

use super::*;

const REFUND: &str =
    "package sales; class Refund { Order order; long refundAmt() { return -order.ordAmt; } }";

/// The lists that are not empty.
#[track_caller]
fn drift(sandbox: &Sandbox) -> Value {
    let ran = sandbox.run(&["check", "--json"]);
    let mut report: serde_json::Map<String, Value> = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    assert_eq!(report.keys().collect::<Vec<_>>(), ["new", "missing", "moved", "stale_terms"]);
    report.retain(|_, list| *list != json!([]));
    assert_eq!(ran.code, i32::from(!report.is_empty()));
    report.into()
}

#[test]
fn a_move_a_deletion_and_an_addition_are_named_and_then_settled() {
    let shop = curated_shop();
    assert_eq!(drift(&shop), json!({}));
    move_file(&shop, "sales/Order.java", "trade/Order.java");
    replace(&shop, "trade/Order.java", "package sales;", "package trade;");
    fs::remove_file(shop.path("people/Fax.java")).unwrap();
    shop.write("sales/Refund.java", REFUND);
    let missing = ["people/Fax.java::Fax"];
    let moved = json!([{"from": "sales/Order.java::Order", "to": "trade/Order.java::Order"}]);
    assert_eq!(
        drift(&shop),
        json!({"new": ["sales/Refund.java::Refund"], "missing": missing, "moved": moved})
    );
    assert!(shop.run(&["check"]).stdout.contains("sales/Refund.java::Refund  fits Sales"));
    assert!(shop.stdout(&["prompt", "--module", "Sales"]).contains("- trade/Order.java::Order"));

    shop.stdout(&["save", "--place-new"]);
    assert_eq!(drift(&shop), json!({"missing": missing}));
    assert_eq!(read_json(&shop, TREE)["Sales"]["components"].as_array().unwrap().len(), 3);
    let entries = &read_json(&shop, GLOSSARY)["entries"];
    assert_eq!(entries["ordAmt"]["business_name"], "Agreed price");
    assert_eq!(entries["ordAmt"]["source_files"], json!(["trade/Order.java"]));
    assert_eq!(entries["Order"]["component_ids"], json!(["trade/Order.java::Order"]));
    assert_eq!(entries["refundAmt"]["status"], "proposed");
    assert_eq!(entries["Fax"]["status"], "proposed");
    shop.stdout(&["save", "--drop-missing"]);
    assert!(read_json(&shop, GLOSSARY)["entries"].get("Fax").is_none());
    assert_eq!(drift(&shop), json!({}));
}

#[test]
fn a_sheet_is_merged_without_loss_or_loaded_with_a_warning() {
    let shop = curated_shop();
    shop.write("own.csv", "term,name\nFax,Facsimile\n");
    let warning = shop.run(&["glossary", "--load-glossary", "own.csv"]).stderr;
    assert!(warning.contains("such as that of ordAmt; --merge-glossary keeps them"), "{warning}");
    shop.stdout(&["save", "--merge-glossary", "own.csv"]);
    let entries = &read_json(&shop, GLOSSARY)["entries"];
    assert_eq!(
        [&entries["ordAmt"]["business_name"], &entries["Fax"]["business_name"]],
        ["Agreed price", "Facsimile"]
    );
}

#[test]
fn a_diff_says_when_new_code_is_in_no_prompt() {
    let shop = curated_shop();
    shop.write("sales/Refund.java", REFUND);
    assert!(shop.run(&["diff", ".", "."]).stderr.contains("no prompt holds 1 new component"));
    assert!(!shop.run(&["diff", ".", ".", "--place-new"]).stderr.contains("no prompt holds"));
}

#[test]
fn code_that_was_unassigned_or_out_of_scope_is_not_drift() {
    let shop = curated_shop();
    shop.write("sales/Refund.java", REFUND);
    edit_json(&shop, TREE, |tree| drop(tree["People"]["components"].as_array_mut().unwrap().pop()));
    shop.write(SETTINGS, shop.read(SETTINGS) + "[out_of_scope]\n'people/Fax.java::Fax' = 'Retired'\n");
    assert!(shop.run(&["save"]).stderr.contains("1 new component in no module will be saved as unassigned"));
    move_file(&shop, "sales/Refund.java", "old/Refund.java");
    move_file(&shop, "people/Fax.java", "old/Fax.java");
    assert_eq!(drift(&shop), json!({}));
    let tree = shop.stdout(&["group", "--place-new"]);
    assert!(tree.contains("Refund") && !tree.contains("Fax"));
}

#[test]
fn missing_code_is_still_recognised_after_a_save() {
    let shop = curated_shop();
    move_file(&shop, "people/Fax.java", "../Fax.java");
    shop.stdout(&["save"]);
    move_file(&shop, "../Fax.java", "old/Fax.java");
    assert_eq!(drift(&shop), json!({"moved": [{"from": "people/Fax.java::Fax", "to": "old/Fax.java::Fax"}]}));
}

#[test]
fn dotted_ids_follow_their_code_and_stay_dotted() {
    let shop = shop();
    shop.write(
        "../tree.json",
        r#"{"All": {"components": ["sales.Order.Order", "sales.Quote.Quote.accept"]}}"#,
    );
    shop.stdout(&["save", "--load-grouping", "../tree.json"]);
    fs::rename(shop.path("sales"), shop.path("trade")).unwrap();
    assert_eq!(
        shop.json(&["group"])["All"]["components"],
        json!(["trade.Order.Order", "trade.Quote.Quote.accept"])
    );
    assert!(!shop.stdout(&["group", "--place-new"]).contains("::"));
}

#[test]
fn a_reviewed_term_is_stale_from_a_changed_declaration_until_it_is_accepted_again() {
    let shop = curated_shop();
    replace(&shop, "sales/Order.java", "long ordAmt;", "\n\n  long   ordAmt;");
    replace(&shop, "people/Customer.java", "String custNm;", "char[] custNm; int ordAmt;");
    assert_eq!(drift(&shop), json!({}));
    replace(&shop, "sales/Order.java", "long   ordAmt;", "double ordAmt;");
    shop.stdout(&["save", "--place-new"]);
    assert_eq!(drift(&shop), json!({"stale_terms": ["ordAmt"]}));
    shop.stdout(&["save", "--accept-stale"]);
    assert_eq!(drift(&shop), json!({}));
    assert!(shop.read(GLOSSARY).contains("tester"));

    for file in ["sales/Order.java", "people/Customer.java"] {
        replace(&shop, file, "ordAmt", "total");
    }
    assert_eq!(drift(&shop), json!({"stale_terms": ["ordAmt"]}));
}

#[test]
fn with_no_fingerprints_the_tree_is_the_baseline() {
    let shop = curated_shop();
    fs::remove_file(shop.path(".codebrief/default/fingerprints.json")).unwrap();
    assert_eq!(drift(&shop), json!({}));
    shop.write("sales/Refund.java", REFUND);
    assert_eq!(drift(&shop), json!({"new": ["sales/Refund.java::Refund"]}));
}

#[test]
fn require_reviewed_fails_until_every_module_is_accepted() {
    let shop = curated_shop();
    let accept = |module: &str| {
        edit_json(&shop, TREE, |tree| {
            tree[module]["accepted"] = json!({"by": "tester", "at": "2020-01-01T00:00:00Z"})
        });
        shop.run(&["check", "--require-reviewed"])
    };
    let ran = accept("Sales");
    assert!(ran.code == 1 && ran.stdout.contains("People") && !ran.stdout.contains("Sales"), "{ran:?}");
    assert_eq!(accept("People").code, 0);
}
