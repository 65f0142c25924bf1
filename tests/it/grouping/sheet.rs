//! The sign-off sheet, and what comes back from it.

use super::placing::id;
use super::*;

/// A saved session with the modules Model, Service and Web, and its sheet.
fn exported() -> (Sandbox, String) {
    let code = layered();
    code.stdout(&["save"]);
    let sheet = code.stdout(&["group", "--format", "csv"]);
    (code, sheet)
}

fn send_back(code: &Sandbox, sheet: &str) -> crate::sandbox::Ran {
    code.write("../modules.csv", sheet);
    code.run(&["save", "--merge-grouping", "../modules.csv"])
}

fn holds(code: &Sandbox, module: &str, class: &str) -> bool {
    code.json(&["group"])[module]["components"].as_array().unwrap().contains(&id(class).into())
}

#[test]
fn an_untouched_sheet_changes_nothing_in_either_format() {
    let (code, sheet) = exported();
    assert!(sheet.contains("module,purpose,entry_points,data,size,lines,unconfirmed,accepted_by"), "{sheet}");
    assert_eq!(sheet.lines().count(), 4);
    let before = code.stdout(&["group"]);
    for file in ["../modules.csv", "../modules.xlsx"] {
        code.stdout(&["group", "--output", file]);
        let ran = code.run(&["group", "--merge-grouping", file]);
        assert_eq!((ran.stdout, ran.stderr), (before.clone(), String::new()));
    }
    assert!(code.error(&["group", "--load-grouping", "../modules.csv"]).contains("--merge-grouping"));
}

#[test]
fn a_move_a_name_a_purpose_and_a_sign_off_come_back() {
    let (code, sheet) = exported();
    let sheet = sheet.replace("; OrderPage", "").replace("Invoice; Order\"", "Invoice; Order; orderpage\"");
    let sheet = sheet
        .replace("\nWeb,,", "\nScreens,What people see,")
        .replace(",0,,,\"CustomerService", ",0,ann,2026-01-31,\"CustomerService");
    assert_eq!(send_back(&code, &sheet).code, 0);
    let tree = code.json(&["group"]);
    assert_eq!(tree["Model"]["placed"], json!({id("web.OrderPage"): "by_hand"}));
    assert!(!holds(&code, "Screens", "web.OrderPage"));
    assert_eq!(tree["Screens"]["note"], "What people see");
    assert_eq!(tree["Service"]["accepted"], json!({"by": "ann", "at": "2026-01-31"}));
}

#[test]
fn an_old_sheet_keeps_later_moves_and_clashes_where_both_moved() {
    let (code, sheet) = exported();
    let add =
        |before: &str, added: &str| sheet.replace(&format!("{before}\""), &format!("{before}; {added}\""));
    assert_eq!(send_back(&code, &add("Invoice; Order", "OrderPage")).code, 0);
    assert_eq!(send_back(&code, &add("OrderService", "InvoicePage")).code, 0);
    assert!(holds(&code, "Model", "web.OrderPage") && holds(&code, "Service", "web.InvoicePage"));
    assert_eq!(send_back(&code, &add("OrderService", "OrderPage")).code, 1);
    assert!(holds(&code, "Model", "web.OrderPage"));
}

#[test]
fn nothing_in_a_sheet_is_dropped_in_silence() {
    let (code, sheet) = exported();
    let warnings = send_back(&code, &sheet.replace("; OrderPage", "; Nonesuch")).stderr;
    assert!(warnings.contains("\"Nonesuch\" in \"Web\" is no component"), "{warnings}");
    assert!(warnings.contains("OrderPage was taken out of \"Web\" and put nowhere"), "{warnings}");
    let twice = sheet
        .replace("OrderService\"", "OrderService; Invoice\"")
        .replace("OrderPage\"", "OrderPage; Invoice\"");
    let ran = send_back(&code, &twice);
    assert!(
        ran.code == 2 && ran.stderr.contains("Invoice was added both here and to \"Service\""),
        "{ran:?}"
    );
}
